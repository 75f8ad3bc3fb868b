"""Pictures of the console, made with no display."""

import io
import math
import os
import zlib
from contextlib import suppress
from pathlib import Path

import pygame
from pygame import Surface

from mark1.console.control.console_state import Console
from mark1.console.control.python_sessions import session_after
from mark1.console.events import PICTURE_COMMENT, png_of
from mark1.console.model import narration
from mark1.console.view.scene import Scene
from mark1.errors import InputError
from mark1.experiments.runner import Run
from mark1.wording import counted

Size = tuple[int, int]

MAX_FRAMES = 300
_FRAME_S = 0.12
_SPEED_UP = 1.75  # a recording plays this much faster than the window
_COLOURS = 95


def refuse_other_picture(path: Path) -> None:
    """A picture of the console replaces an earlier one, and nothing else."""
    from PIL import Image

    if not (os.path.isfile(path) and path.stat().st_size):  # noqa: PTH113 (it never raises)
        return
    with suppress(Exception), Image.open(path) as earlier:  # Pillow raises many kinds for a damaged file
        if earlier.info.get("comment") in (PICTURE_COMMENT, PICTURE_COMMENT.encode()):
            return
    raise InputError("this file is not a picture of the console; choose another name, or remove it first", path)


def _drawn(console: Console, size: Size, scene: Scene | None = None) -> Surface:
    surface = Surface(size, 0, 32)
    (scene or Scene()).draw(surface, console)
    return surface


def screenshot(console: Console, size: Size, panel: str | None = None, step: int | None = None) -> bytes:
    """A PNG of the console, or of one panel with no buttons, after a step of its scenario or else at the end."""
    session = console.session
    if step is not None and step >= len(session.tape):
        raise InputError(
            f"there is no step {step}: this has {counted(len(session.tape), 'step')}, counted from 0", "--step"
        )
    while session.step and (step is None or session.place.step <= step):
        session.hurry()
    console.player.look(narration.of_last_step(session))
    if not panel:
        return png_of(_drawn(console, size))
    surface = Surface(size, 0, 32)
    Scene().draw_alone(surface, console, panel)
    return png_of(surface)


def picture(run: Run, size: Size) -> bytes:
    """As `screenshot`, for a run that is already over."""
    session = session_after(run)
    console = Console(session)
    if run.results:
        console.player.look(narration.of_last_step(session))
    return png_of(_drawn(console, size))


def recording(console: Console, size: Size) -> bytes:
    """A GIF of the scenario as the console plays it, paced by its own frames and not by this computer's speed."""
    from PIL import Image

    player = console.player
    scene = Scene()
    frames: list[bytes] = []
    player.budget_s = math.inf
    console.start(player.run_out(), running=True)
    while not frames or (player.task and len(frames) < MAX_FRAMES):
        console.update(_FRAME_S * _SPEED_UP)
        frames.append(zlib.compress(pygame.image.tobytes(_drawn(console, size, scene), "RGB"), 1))

    def unpacked(some: list[bytes]) -> Image.Image:
        return Image.frombytes("RGB", (size[0], size[1] * len(some)), b"".join(map(zlib.decompress, some)))

    palette = unpacked(frames[:: -(-len(frames) // 6)]).quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (unpacked([frame]).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    file = io.BytesIO()
    first.info["comment"] = PICTURE_COMMENT
    first.save(file, "GIF", save_all=True, append_images=rest, duration=round(_FRAME_S * 1000), loop=0, optimize=True)
    return file.getvalue()
