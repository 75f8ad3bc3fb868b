"""The Mark I in plain NumPy, one tick at a time, as docs/machine.md describes it.

It takes a new machine's wiring, tolerances and tables, and the hash. It shares no other code with the kernels.
"""

import numpy as np

from mark1.compute import rng

FULL, ONE, TOP, FIXED_ONE = 255 * 128, 2**16, 2**24, 2**30


def drawn(key, index):
    return int(rng.draw(key, np.array([index]).astype(np.uint64))[0])


def below(number, count):
    return (number >> 31) * count >> 32


def near_normal(stamp, numbers):
    return rng.near_normal(stamp, np.asarray(numbers, np.uint32)).astype(np.int64) - 510


def byte_sum(number):
    return sum(number.to_bytes(8, "little")[:4]) - 510


def micro(value):
    return round(value * 1_000_000)


class Oracle:
    def __init__(self, machine):
        self.config = config = machine.config
        self.seeds, self.eye, self.classes = machine.seeds, machine.photocells, len(machine.classes)
        self.code = config.response.code.replace("auto", "binary" if self.classes == 2 else "strongest")
        self.r_units = max(1, int(np.ceil(np.log2(self.classes)))) if self.code == "binary" else self.classes
        self.wiring = np.zeros((config.units, config.photocells.cells), int)
        for unit, wires in enumerate(zip(*machine.plugboard, strict=True)):
            for cell, sign, broken in zip(*wires, strict=True):
                self.wiring[unit, cell] += 0 if broken else sign
        self.removed = machine.removed
        self.take_devices(machine.devices)
        banks, size = self.shafts.shape
        self.cells = np.zeros(config.photocells.cells, np.int64)
        self.presentations = self.ticks = 0
        slots = np.arange(size)
        if config.shared:  # owner[bank, slot] is the R-unit that a dial feeds
            self.owner = np.repeat(np.arange(banks)[:, None], size, axis=1)
            self.numbers = 65536 * self.owner + slots if config.photocells.grey else 256 * slots + self.owner
        else:
            self.owner = np.where(slots < config.units, slots % self.r_units, slots - config.units)[None]
            self.numbers = slots[None]

    def take_devices(self, devices):
        self.shafts = devices.shafts
        self.gains = np.where(devices.stuck, 0, devices.gains)[: devices.banks].astype(np.int64)
        self.slack = np.zeros_like(self.shafts)

    def stopped(self, shafts):
        dials = self.config.potentiometers
        high = micro(dials.range_v) or 2**60
        return np.clip(shafts, 0 if dials.stop_at_zero else -high, high)

    @property
    def readings(self):
        step = micro(self.config.potentiometers.resolution_v)
        return (
            self.stopped(np.sign(self.shafts) * ((abs(self.shafts) + step // 2) // step * step))
            if step
            else self.shafts
        )

    @property
    def values(self):
        volts = self.readings[:, : self.config.units] / 1e6
        return volts if self.config.shared else volts[0]

    def exposed(self, start, target, tick):
        remaining = np.where(start >= target, self.eye.fall[tick], self.eye.rise[tick]).astype(np.int64)
        return target + (start - target) * remaining // 2**15

    def latch(self, cells, moment):
        """What each dial's unit counts for, out of 255."""
        settings = self.config.photocells
        noise = round(settings.read_noise * FULL * 256 / rng.NEAR_NORMAL_SD)
        stamp = drawn(rng.key(self.seeds.noise, "read"), moment)
        signal = cells * self.eye.sensitivity // 4096 + near_normal(stamp, range(len(cells))) * noise // 256
        signal = np.where(self.eye.dead, 0, np.where(self.eye.stuck_on, FULL, np.clip(signal, 0, FULL)))
        if settings.grey:
            levels = self.wiring @ ((signal + 64) // 128)
            if self.config.association.signed:
                levels = (2 * levels - 255) * self.wiring.any(axis=1)
        else:
            threshold = 1 if self.config.plugboard.wiring == "identity" else self.config.association.threshold
            levels = 255 * (self.wiring @ (signal >= max(1, round(settings.threshold * FULL))) >= threshold)
        return np.append(levels * ~self.removed, np.full(self.shafts.shape[1] - len(levels), 255))

    def read_out(self, total, r, key):
        config = self.config
        full_scale = config.full_scale_v * 1e6
        total += (
            byte_sum(drawn(drawn(key, r), total))
            * round(config.readout.noise * full_scale * 256 / rng.NEAR_NORMAL_SD)
            // 256
        )
        if not config.readout.bits:
            return total
        inputs = config.units if config.shared else np.ceil(config.units / self.r_units)
        step = round(2 * inputs * full_scale / (2**config.readout.bits - 1))
        return (total + step // 2) // step * step

    def read(self, levels, key):
        response, nets = self.config.response, []
        for r in range(self.r_units):
            mine = self.owner == r
            net = self.read_out((int((self.readings * levels)[mine].sum()) + 127) // 255, r, key)
            if response.rule == "mean":
                net = int(np.sign(net)) * (abs(net) // max(1, int((mine & (levels != 0)).sum())))
            nets.append(net - micro(response.threshold_v))
        dead = micro(response.dead_zone_v)
        if self.code == "strongest":
            leaders = [r for r, net in enumerate(nets) if max(nets) - net <= dead]
            lamps = [(r in leaders) * (1 if len(leaders) == 1 else -1) for r in range(self.r_units)]
        else:
            lamps = [1 if net > dead else 0 if net < -dead else -1 for net in nets]
        return nets, lamps, next((k for k in range(self.classes) if self.lamps_for(k) == lamps), -1)

    def lamps_for(self, k):
        return [k >> r & 1 if self.code == "binary" else int(r == k) for r in range(self.r_units)]

    def wanted(self, label, lamps, stamp):
        trainer = self.config.trainer
        if trainer.procedure == "spontaneous":
            if self.code != "strongest":
                return [drawn(stamp, -3 - r) & 1 if lamp < 0 else lamp for r, lamp in enumerate(lamps)]
            for seen, r in enumerate(np.flatnonzero(lamps), 1):
                label = r if below(drawn(stamp, -3 - r), seen) == 0 else label
        elif below(drawn(stamp, -1), FIXED_ONE) < round(trainer.wrong * FIXED_ONE):
            label = (label + 1 + below(drawn(stamp, -2), self.classes - 1)) % self.classes
        return self.lamps_for(label)

    def orders(self, nets, wanted):
        trainer, response = self.config.trainer, self.config.response
        orders, needed = [2 * lamp - 1 for lamp in wanted], micro(response.dead_zone_v) + micro(trainer.margin_v)
        if trainer.procedure == "corrective" and self.code == "strongest":
            right = wanted.index(1)
            rival = max((r for r in range(self.r_units) if r != right), key=lambda r: nets[r])
            cut = abs(nets[right]) * round(trainer.relative_margin * FIXED_ONE) // FIXED_ONE
            wrong = nets[right] - cut - nets[rival] <= needed
            orders = [order * (wrong and r in (right, rival)) for r, order in enumerate(orders)]
        elif trainer.procedure == "corrective":
            orders = [order * (order * net <= needed) for order, net in zip(orders, nets, strict=True)]
        return [max(0, order) for order in orders] if trainer.signs == "reward" else orders

    def reach(self, way, tick):
        motors = self.config.motors
        running = max(0, tick * micro(self.config.clock.tick_s) - micro(motors.delay_s))
        return round(running * (motors.speed_v_s * self.config.trainer.rate * (1 + way * motors.asymmetry)))

    def drives(self, orders, levels, tick):
        trainer = self.config.trainer
        reach = {way: self.reach(way, tick) for way in (1, -1)}
        drives = np.zeros_like(self.shafts)
        for r, order in enumerate(orders):
            active, idle = (self.owner == r) & (levels != 0), (self.owner == r) & (levels == 0)
            a, n = int(active.sum()), int((self.owner == r).sum())
            if not order:
                if trainer.system == "beta" and self.code != "binary":
                    drives[active | idle] = reach[1] // 10
            elif trainer.system == "beta":
                drives[active] = order * (reach[order] * n // (10 * max(1, a)))
            elif trainer.system == "alpha":
                drives[active] = order * reach[order]
            elif a < n:
                drives[active] = order * reach[order]
                drives[idle] = -order * ((2 * reach[-order] * a + (n - a)) // (2 * (n - a)))
        return np.where(levels != 0, (drives * levels + 127) // 255, drives)

    def turn(self, shafts, slack, drives, stamp):
        motors = self.config.motors
        wobble = near_normal(stamp, self.numbers) * round(motors.jitter * ONE * 256 / rng.NEAR_NORMAL_SD) // 256
        travel = (drives * self.gains + ONE // 2) // ONE
        travel = (travel * np.maximum(0, ONE + wobble) + ONE // 2) // ONE
        gap = micro(motors.backlash_v)
        self.slack = np.clip(slack + travel, -(gap // 2), gap - gap // 2)
        self.shafts = self.stopped(shafts + travel - (self.slack - slack))

    def present(self, picture, label):
        """Yields the phase after each tick. `label` is the place of a class, or None."""
        config = self.config
        expose, read, reinforce, rest = config.clock.ticks
        start, target = self.cells, self.eye.curve[picture.ravel()].astype(np.int64)
        for tick in range(1, expose + 1):
            self.cells = self.exposed(start, target, tick)
            yield self.tick("expose")
        latched, levels = self.cells, self.latch(self.cells, self.presentations)
        darkness = (latched * self.eye.fall[tick] // 2**15 for tick in range(1, read + reinforce + rest + 1))
        stamp = drawn(rng.key(self.seeds.noise, "trainer"), self.presentations)
        nets, lamps, self.answer = self.read(levels, drawn(stamp, -1000))
        for _ in range(read):
            self.cells = next(darkness)
            yield self.tick("read")
        wanted = label is not None and self.wanted(label, lamps, stamp)
        for pulse in range(config.trainer.hold if config.trainer.procedure == "corrective" else 1):
            orders = (
                self.orders(self.read(levels, drawn(stamp, -1000 - pulse))[0] if pulse else nets, wanted)
                if wanted
                else []
            )
            if pulse and not any(orders):
                break
            shafts, slack = self.shafts, self.slack
            for tick in range(1, reinforce + 1):
                if not pulse:
                    self.cells = next(darkness)
                if any(orders):
                    self.turn(shafts, slack, self.drives(orders, levels, tick), drawn(stamp, pulse))
                yield self.tick("reinforce")
            if not any(orders):
                break
        for tick in range(1, rest + 1):
            self.cells = next(darkness)
            if tick == rest:
                self.age(stamp)
            yield self.tick("rest")
        self.presentations += 1

    def age(self, stamp):
        decay = round(self.config.potentiometers.decay * FIXED_ONE)
        if decay:
            loss = ((self.shafts.astype(object) * decay + stamp % FIXED_ONE) // FIXED_ONE).astype(np.int64)
            self.shafts = self.shafts - loss * (self.gains > 0)

    def tick(self, phase):
        self.ticks += 1
        return phase

    def test(self, picture):
        target = self.eye.curve[picture.ravel()].astype(np.int64)
        whole = np.pad(target, (0, -len(target) % 16)).astype(np.uint32)
        content = int(rng.scramble(whole ^ (np.arange(len(whole), dtype=np.uint32) << 15)).sum(dtype=np.uint32))
        cells = self.exposed(np.zeros_like(target), target, self.config.clock.ticks.expose)
        return self.read(self.latch(cells, -1 - content), rng.key(self.seeds.noise, "trainer"))[2]


class CellOracle(Oracle):
    """The same machine with analog cells. `shafts` holds their levels, and `slack` the other level of each pair."""

    def take_devices(self, devices):
        state, law, _, _ = devices.kernel_view()
        self.table = law.table.reshape(-1, 129, 257).tolist()
        self.variants = devices.layout.in_banks(state.cells[:, 3].reshape(state.values.shape), devices.banks)
        self.free = ~devices.stuck[: devices.banks]
        self.shafts = devices.moving_arrays()["cells.levels"]
        self.slack = TOP - self.shafts
        self.ages = np.zeros_like(self.shafts)

    @property
    def readings(self):
        difference = self.shafts - (self.slack if self.config.device.pair else TOP - self.shafts)
        return (difference * micro(self.config.full_scale_v) + TOP // 2) // TOP

    def reach(self, way, tick):
        return self.config.pulses_in_a_correction * ONE * (tick == self.config.clock.ticks.reinforce)

    def pulsed(self, variant, level, count, key):
        while count:
            run = int(np.clip(count, -64, 64))
            edge = min(level // ONE, 255)
            low, high = self.table[variant][run + 64][edge : edge + 2]
            noise = round(self.config.device.pulse_noise * abs(run) ** 0.5 * TOP * 256 / rng.NEAR_NORMAL_SD)
            level = low + (high - low) * (level - edge * ONE) // ONE + byte_sum(key) * noise // 256
            level, count, key = min(max(level, 0), TOP), count - run, drawn(key, 0)
        return level

    def turn(self, shafts, slack, drives, stamp):
        counts = np.sign(drives) * ((abs(drives) + ONE // 2) // ONE) * self.free
        self.shafts, self.slack = shafts.copy(), slack.copy()
        for at in zip(*np.nonzero(counts), strict=True):
            key = drawn(stamp, self.numbers[at])
            self.shafts[at] = self.pulsed(self.variants[at], int(shafts[at]), counts[at], key)
            if self.config.device.pair:
                self.slack[at] = self.pulsed(self.variants[at], int(slack[at]), -counts[at], key >> 31)
            self.ages[at] = 0

    def age(self, stamp):
        device, cycle = self.config.device, self.config.clock.cycle_us
        lost = round(device.drift * TOP) * cycle // (self.ages + cycle // 2 + 20_000_000)
        self.ages += cycle
        for levels in self.shafts, self.slack:
            levels -= self.free * (((levels + round(TOP / (device.on_off - 1))) * lost + stamp % TOP) // TOP)
            levels -= self.free * (
                ((levels - TOP // 2) * round(self.config.potentiometers.decay * FIXED_ONE) + stamp % FIXED_ONE)
                // FIXED_ONE
            )
            levels.clip(0, TOP, out=levels)
