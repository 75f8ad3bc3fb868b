// The page's half of the console: it sends events to the kernel, and paints the tiles that come back.
// messages.py describes a request, and stream.py the answer.

const WAIT_NOTICE_MS = 1000; // without an answer, before the page says that it is waiting
const LOST_MS = 5000; // without an answer, after which a press asks again
const MAX_WAITING_EVENTS = 1000;
const SHARE_OF_SCREEN = 0.75; // of its height, that the console may fill
const BAR_HEIGHT = 40; // pixels, below the picture
const NAMED_KEYS = /^(Arrow\w+|Backspace|Delete|End|Enter|Escape|Home|Page\w+|Tab|F[1-9]|F10)$/;

const HTML = `
  <style></style>
  <canvas tabindex="0" role="application" hidden
    aria-label="The Mark I Perceptron's console. Shift and Escape leave it."
    style="margin: auto; touch-action: none; user-select: none; -webkit-user-select: none"></canvas>
  <div style="display: flex; gap: 1em; align-items: center; height: ${BAR_HEIGHT}px; font: 14px sans-serif">
    <input hidden aria-label="The name of the new class" placeholder="Type a name, then Enter"
      autocomplete="off" autocapitalize="off" enterkeyhint="done" style="font-size: 16px; padding: 4px">
    <span role="status" style="flex: 1"></span>
    <button hidden style="padding: 6px 12px"></button>
  </div>`;

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

function decoded(buffers) {
  const patches = [];
  for (let at = 0; at < buffers.length; at += 2) {
    const numbers = buffers[at];
    patches.push(createImageBitmap(new Blob([buffers[at + 1]])).then((image) => ({ numbers, image })));
  }
  return Promise.all(patches);
}

// Tiles that lie side by side both in the patch and on the canvas are painted in one go.
function paintPatch(context, { numbers, image }, side) {
  const count = numbers.byteLength / 2;
  const numberAt = (place) => numbers.getUint16(2 * place, true);
  const cornerOf = (number, width) => [(number * side) % width, Math.floor((number * side) / width) * side];
  let place = 0;
  while (place < count) {
    const [fromX, fromY] = cornerOf(place, image.width);
    const [toX, toY] = cornerOf(numberAt(place), context.canvas.width);
    const longest = Math.min(count - place, (image.width - fromX) / side, (context.canvas.width - toX) / side);
    let length = 1;
    while (length < longest && numberAt(place + length) === numberAt(place) + length) {
      length++;
    }
    context.drawImage(image, fromX, fromY, length * side, side, toX, toY, length * side, side);
    place += length;
  }
  image.close();
}

// Asks the kernel for frames. It waits for each answer, except that new events may go one request ahead, so that the
// frame rate of a stroke does not fall with the distance to the server.
class Requests {
  constructor(model, onWaiting) {
    this.model = model;
    this.onWaiting = onWaiting;
    this.view = Math.random().toString(36).slice(2);
    this.events = [];
    this.size = null;
    this.whole = true;
    this.isVisible = false;
    this.unanswered = 0;
    this.maxEvents = 1; // until the kernel has said
    this.sentAt = -Infinity;
    this.gapMs = 0;
    this.dueAt = Infinity;
  }

  add(event) {
    if (this.events.length < MAX_WAITING_EVENTS) {
      this.events.push(event);
    }
    if (event.kind === "down" && performance.now() > this.sentAt + LOST_MS) {
      this.unanswered = 0;
    }
    this.askBy(0);
  }

  askBy(time) {
    this.dueAt = Math.min(this.dueAt, time);
    clearTimeout(this.timer);
    const mayAsk = this.events.length ? this.unanswered < 2 : this.isVisible && !this.unanswered;
    if (!mayAsk || this.dueAt === Infinity) {
      return;
    }
    const waitMs = Math.max(this.dueAt, this.sentAt + this.gapMs) - performance.now();
    if (waitMs > 0) {
      this.timer = setTimeout(() => this.send(), waitMs);
    } else {
      this.send();
    }
  }

  send() {
    const events = this.events.splice(0, this.maxEvents);
    this.model.send({ view: this.view, events, size: this.size, whole: this.whole });
    this.size = null;
    this.whole = false;
    this.unanswered++;
    this.sentAt = performance.now();
    this.dueAt = this.events.length ? 0 : Infinity;
    this.timeTheWait();
  }

  timeTheWait() {
    clearTimeout(this.noticeTimer);
    if (this.unanswered) {
      this.noticeTimer = setTimeout(this.onWaiting, WAIT_NOTICE_MS);
    }
  }

  // Every view gets every answer. The view that asked last is the one that keeps the console going.
  answered(reply) {
    if (reply.view !== this.view) {
      const hasNews = this.events.length || this.size || this.whole;
      this.dueAt = hasNews ? this.dueAt : Infinity;
      this.askBy(Infinity);
      return;
    }
    this.unanswered = Math.max(0, this.unanswered - 1);
    this.timeTheWait();
    this.maxEvents = reply.max_events ?? this.maxEvents;
    this.gapMs = reply.gap_s ? 1000 * reply.gap_s : this.gapMs;
    this.askBy(reply.next_s ? this.sentAt + 1000 * reply.next_s : Infinity);
  }

  stop() {
    this.events = [];
    this.isVisible = false;
    clearTimeout(this.timer);
    clearTimeout(this.noticeTimer);
  }
}

class ConsoleView {
  constructor(model, element) {
    this.root = document.createElement("div");
    this.root.className = "mark1-console";
    this.root.innerHTML = HTML;
    element.append(this.root);
    this.canvas = this.root.querySelector("canvas");
    this.nameField = this.root.querySelector("input");
    this.status = this.root.querySelector("span");
    this.button = this.root.querySelector("button");
    this.requests = new Requests(model, () => this.sayWaiting());
    this.frame = null;
    this.wheels = [];
    this.name = "";
    this.wasTouched = false;
    this.painting = Promise.resolve();
    this.removed = new AbortController();
    this.onMessage = (reply, buffers) => this.receive(reply, buffers);
    this.model = model;
    model.on("msg:custom", this.onMessage);
    this.watchPlace();
    this.watchPointer();
    this.watchKeys();
  }

  remove() {
    this.model.off("msg:custom", this.onMessage);
    this.requests.stop();
    this.removed.abort();
    this.observers.forEach((observer) => observer.disconnect());
    this.root.remove();
  }

  listen(target, type, listener) {
    target.addEventListener(type, listener, { signal: this.removed.signal, passive: false });
  }

  // Frames

  sayWaiting() {
    if (this.frame !== null) {
      this.status.textContent = "Waiting for the kernel, which may be running a cell or compiling…";
    }
  }

  receive(reply, buffers) {
    if (reply.kind === "wake") {
      this.requests.askBy(0);
      return;
    }
    this.status.textContent = reply.text ?? "";
    if (reply.kind !== "frame") {
      this.requests.answered(reply);
      return;
    }
    if (this.frame !== null && reply.frame !== this.frame + 1) {
      this.askForWholePicture();
    }
    this.frame = reply.frame;
    this.wheels = reply.wheels;
    this.showNameField(reply);
    // A request counts as answered only once it is painted, so a slow device asks less often and never falls behind.
    const patches = decoded(buffers);
    this.painting = this.painting
      .then(async () => this.paint(reply, await patches))
      .catch((error) => (this.status.textContent = `The picture could not be painted: ${error}`))
      .then(() => this.requests.answered(reply));
  }

  askForWholePicture() {
    this.requests.whole = true;
    this.requests.askBy(0);
  }

  paint(reply, patches) {
    const { canvas } = this;
    const [width, height] = reply.size;
    if (canvas.hidden || canvas.width !== width || canvas.height !== height) {
      canvas.width = width;
      canvas.height = height;
      canvas.hidden = false;
      canvas.style.display = "block";
      this.button.hidden = !document.fullscreenEnabled;
      this.root.querySelector("style").textContent = `img[src*="${reply.still_mark}"] { display: none !important }`;
    }
    const context = canvas.getContext("2d", { alpha: false });
    for (const patch of patches) {
      paintPatch(context, patch, reply.tile);
    }
  }

  // Size, and whether it can be seen

  watchPlace() {
    let isInView = false;
    const noteVisibility = () => {
      this.requests.isVisible = isInView && !document.hidden;
      this.fit();
      this.requests.askBy(0);
    };
    const inView = new IntersectionObserver((entries) => {
      isInView = entries.at(-1).isIntersecting;
      noteVisibility();
    });
    const resized = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.observers = [inView, resized];
    this.observers.forEach((observer) => observer.observe(this.root));
    this.listen(document, "visibilitychange", noteVisibility);
    this.listen(this.root, "fullscreenchange", () => this.fit());
    this.listen(this.button, "click", () => this.switchFullScreen());
  }

  get isFullScreen() {
    return this.root.matches(":fullscreen");
  }

  switchFullScreen() {
    if (this.isFullScreen) {
      document.exitFullscreen();
    } else if (document.fullscreenEnabled) {
      this.root.requestFullscreen();
    }
    this.canvas.focus({ preventScroll: true });
  }

  // The screen is measured, and not the window, which in some notebooks is only a frame around this output.
  fit() {
    const width = this.root.clientWidth;
    if (!width) {
      return;
    }
    const isUpright = screen.orientation?.type.startsWith("portrait") && width < screen.height;
    const usual = Math.min(width * (isUpright ? 16 / 9 : 9 / 16), screen.height * SHARE_OF_SCREEN);
    const height = Math.max(1, Math.round(this.isFullScreen ? this.root.clientHeight - BAR_HEIGHT : usual));
    this.root.style.color = this.isFullScreen ? "white" : "";
    this.button.textContent = this.isFullScreen ? "Leave full screen" : "Full screen";
    if (this.fitted === `${width}x${height}`) {
      return;
    }
    this.fitted = `${width}x${height}`;
    this.canvas.style.width = "100%";
    this.canvas.style.height = `${height}px`;
    this.requests.size = [width, height].map((side) => Math.ceil(side * devicePixelRatio));
    this.requests.askBy(0);
  }

  // Mouse, pen and fingers

  placeOf(event) {
    const box = this.canvas.getBoundingClientRect();
    const x = clamp((event.clientX - box.left) / box.width, -1, 2);
    const y = clamp((event.clientY - box.top) / box.height, -1, 2);
    return { x, y };
  }

  watchPointer() {
    const { canvas, requests } = this;
    const point = (kind, event) => {
      const finger = event.pointerType === "mouse" ? null : event.pointerId >>> 0;
      const isHovering = kind === "move" && !event.buttons;
      if (isHovering && this.lastHover && requests.events.at(-1) === this.lastHover) {
        requests.events.pop(); // only the latest place matters
      }
      const message = { kind, finger, ...this.placeOf(event) };
      this.lastHover = isHovering ? message : null;
      requests.add(message);
    };
    this.listen(canvas, "pointerdown", (event) => {
      if (event.button === 0) {
        this.wasTouched = event.pointerType !== "mouse";
        canvas.setPointerCapture(event.pointerId);
        canvas.focus({ preventScroll: true });
        point("down", event);
      }
    });
    this.listen(canvas, "pointermove", (event) => point("move", event));
    this.listen(canvas, "pointerup", (event) => point("up", event));
    this.listen(canvas, "pointercancel", () => requests.add({ kind: "cancel" }));
    this.listen(canvas, "pointerleave", () => requests.add({ kind: "leave" }));
    this.listen(canvas, "mousedown", (event) => {
      event.preventDefault(); // or the notebook would take the focus, and scroll to the cell
      event.stopPropagation();
    });
    this.listen(canvas, "contextmenu", (event) => {
      if (this.wasTouched) {
        event.preventDefault(); // a finger that rests on the card wants no menu
        event.stopPropagation();
      }
    });
    this.listen(canvas, "wheel", (event) => {
      const { x, y } = this.placeOf(event);
      const isUnder = ([left, top, right, bottom]) => left < x && x < right && top < y && y < bottom;
      if (this.wheels.some(isUnder) && canvas.matches(":focus") && event.deltaY) {
        event.preventDefault(); // anywhere else, the wheel scrolls the page
        requests.add({ kind: "wheel", clicks: event.deltaY < 0 ? 1 : -1 });
      }
    });
  }

  // Keys

  watchKeys() {
    this.listen(this.canvas, "keydown", (event) => this.pressKey(event));
    this.listen(this.nameField, "input", () => this.sendName());
    this.listen(this.nameField, "keydown", (event) => {
      event.stopPropagation();
      if (["Enter", "Escape"].includes(event.key) && !event.isComposing) {
        this.requests.add({ kind: "key", key: event.key });
      }
    });
  }

  pressKey(event) {
    const isAltGr = event.getModifierState("AltGraph");
    const ctrl = (event.ctrlKey || event.metaKey) && !isAltGr;
    const alt = event.altKey && !isAltGr;
    const shift = event.shiftKey;
    const [, printed] = event.code.match(/^(?:Key|Digit)(.)$/) ?? [];
    const isOddShortcut = (ctrl || alt) && printed && !/^[a-z0-9]$/i.test(event.key); // such as Alt+1 on a Mac
    const key = isOddShortcut ? printed.toLowerCase() : event.key;
    const isCharacter = [...key].length === 1;
    const isForNotebook = (ctrl && key === "s") || (key === "Enter" && (ctrl || alt || shift));
    if (isForNotebook || !(isCharacter || NAMED_KEYS.test(key) || key === "F11")) {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    if (key === "F11") {
      this.switchFullScreen();
    } else if (key === "Escape" && shift) {
      this.canvas.blur();
    } else if (!this.nameField.hidden && !ctrl && !alt && (isCharacter || key === "Backspace")) {
      this.nameField.value = isCharacter ? this.name + key : [...this.name].slice(0, -1).join("");
      this.sendName();
    } else {
      this.requests.add({ kind: "key", key, ctrl, alt, shift });
    }
  }

  // A class is named in a real text field, which brings up a tablet's keyboard and takes accents and any script.

  showNameField(reply) {
    const isAsked = reply.typed !== null;
    if (isAsked === !this.nameField.hidden) {
      return;
    }
    const hadFocus = this.root.matches(":focus-within");
    this.nameField.hidden = !isAsked;
    this.nameField.maxLength = reply.max_name;
    this.name = reply.typed ?? "";
    this.nameField.value = this.name;
    if (hadFocus) {
      const target = isAsked && !this.wasTouched ? this.nameField : this.canvas;
      target.focus({ preventScroll: true });
    }
  }

  sendName() {
    const before = [...this.name];
    const now = [...this.nameField.value].slice(0, this.nameField.maxLength);
    let kept = 0;
    while (kept < before.length && before[kept] === now[kept]) {
      kept++;
    }
    for (let count = before.length; count > kept; count--) {
      this.requests.add({ kind: "key", key: "Backspace" });
    }
    if (now.length > kept) {
      this.requests.add({ kind: "text", text: now.slice(kept).join("") });
    }
    this.name = now.join("");
  }
}

export default {
  render({ model, el }) {
    const view = new ConsoleView(model, el);
    return () => view.remove();
  },
};
