"""Every setting of the machine, with its unit, range, meaning and basis. The defaults are the `mark1` config."""

from typing import Literal, Self

from pydantic import Field, model_validator

from mark1.core.config import LearnerConfig, RetinaSize
from mark1.errors import InputError, conflict
from mark1.hardware.devices.settings import CELL, DeviceSettings, ReadoutSettings
from mark1.settings.layers import DEFAULT_DEVICE
from mark1.settings.model import FilePath, Model, setting

MAX_UNITS = 1_000_000
MAX_WIRES = 20_000_000
MAX_DIALS = 32_000_000
_WIRE_COUNTS = "association.excitatory", "association.inhibitory"
_USUAL_RANGE_V = 11.0
_MANUAL = "original: Operators' Manual (1960), Figure 1"
_NOTES = "second-hand: notes quoting the Operators' Manual (1960)"
_CELLS = "assumed, from data sheets of modern CdS cells"
_PAPER = "assumed; the choices are original: Rosenblatt (1958)"
_KUSSUL = "assumed absent in 1960; original for Kussul and others (2001)"


class PhotocellSettings(RetinaSize):
    """The retina: light^gamma, with first-order rise and fall, thresholded by a relay."""

    gamma: float = setting(0.75, "Response is light to this power; 1 is linear", "", _CELLS, ge=0.1, le=4)
    rise_s: float = setting(0.06, "Time constant on brightening", "s", _CELLS, ge=0, le=100)
    fall_s: float = setting(0.1, "Time constant on darkening, which leaves an afterimage", "s", _CELLS, ge=0, le=100)
    threshold: float = setting(0.5, "Response at which the relay closes", "share of full light", gt=0, le=1)
    grey: bool = setting(False, "Read grey levels, with no relay; needs identity wiring and shared source sets")
    spread: float = setting(0.05, "Difference in sensitivity between cells", "relative s.d.", ge=0, le=1)
    read_noise: float = setting(0.001, "Fresh noise at each read", "s.d., share of full light", ge=0, le=1)
    dead: float = setting(0.0, "Cells that never respond", "share", ge=0, le=1)
    stuck_on: float = setting(0.0, "Cells that always read full light", "share", ge=0, le=1)


class PlugboardSettings(Model):
    """The wires from S-units to A-units."""

    wiring: Literal["random", "local", "identity", "list", "empty"] = setting(
        "random", "Anywhere; within a window; one A-unit for each cell, whatever `association` says; from `file`; "
        "none, to be wired by hand",
        basis=_MANUAL,
    )  # fmt: skip
    sockets: int = setting(
        40, "Most wires from one S-unit; 0 for no limit", "wires", "second-hand: Wikipedia", ge=0, le=MAX_UNITS
    )
    window: float = setting(0.4, "Side of a local window", "share of the retina's side", _KUSSUL, gt=0, le=1)
    file: FilePath | None = setting(None, "A CSV wiring list, with columns unit, cell, sign and perhaps threshold")
    broken: float = setting(0.0, "Wires that carry nothing", "share", ge=0, le=1)


class AssociationSettings(Model):
    """The A-units, which fire when excitation minus inhibition reaches the threshold."""

    units: int = setting(512, "A-units", "units", "second-hand: Pace University", ge=1, le=MAX_UNITS)
    excitatory: int = setting(10, "Excitatory wires to each A-unit", "wires", ge=0, le=16384)
    inhibitory: int = setting(10, "Inhibitory wires to each A-unit", "wires", ge=0, le=16384)
    threshold: int = setting(2, "Least excitation minus inhibition that fires", "wires", ge=-16384, le=16384)
    signed: bool = setting(False, "With grey levels, a unit passes on -1 in darkness, 0 in mid grey and 1 in light")
    removed: float = setting(0.0, "A-units that never fire", "share", ge=0, le=1)


class MotorSettings(Model):
    """The motors that turn the potentiometers while reinforcement lasts."""

    speed_v_s: float = setting(0.5, "Speed of a running motor", "V/s", ge=0, le=1000)
    delay_s: float = setting(0.05, "Time that a motor takes to start", "s", ge=0, le=100)
    spread: float = setting(0.1, "Difference in speed between motors", "relative s.d.", ge=0, le=1)
    asymmetry: float = setting(0.02, "Up is faster, and down slower, by this much", "share", ge=-1, le=1)
    jitter: float = setting(0.05, "Difference in travel between pulses", "relative s.d.", ge=0, le=1)
    backlash_v: float = setting(0.01, "Travel lost on each reversal", "V", ge=0, le=100)


class PotentiometerSettings(Model):
    """The dials that hold the values."""

    range_v: float = setting(
        11.0,
        "End stops at plus and minus this; 0 for no end stops",
        "V",
        "assumed, from one unsigned note",
        ge=0,
        le=1000,
    )
    stop_at_zero: bool = setting(False, "Put the lower end stop at zero", basis=_KUSSUL)
    resolution_v: float = setting(0.01, "One turn of the winding; 0 for a smooth track", "V", ge=0, le=100)
    decay: float = setting(0.0, "Value lost in each cycle", "share", ge=0, le=1)
    start_v: float = setting(0.0, "Starting value", "V", ge=-1000, le=1000)
    start_spread_v: float = setting(0.0, "Difference between starting values", "s.d., V", ge=0, le=1000)
    stuck: float = setting(0.0, "Dials that never move", "share", ge=0, le=1)


class ResponseSettings(Model):
    """The R-units, which sum the values of their active A-units."""

    units: int = setting(8, "Most R-units; the classes use as many as they need", "units", _MANUAL, ge=1, le=256)
    threshold_v: float = setting(0.0, "Subtracted from each sum", "V", ge=-1e6, le=1e6)
    dead_zone_v: float = setting(0.0, "A sum this near the threshold is undecided", "V", ge=0, le=1e6)
    bias: bool = setting(False, "Give each R-unit one more dial, which is always active")
    source_sets: Literal["disjoint", "shared"] = setting(
        "disjoint", "Each A-unit feeds one R-unit, or has a dial for every one", basis=_MANUAL
    )
    rule: Literal["sum", "mean"] = setting("sum", "Add the active values, or take their mean", basis=_PAPER)
    code: Literal["binary", "one_each", "strongest", "auto"] = setting(
        "binary", "Class k shows the number k; lights lamp k alone; or has the greatest sum. "
        "`auto` is one lamp for two classes, and `strongest` for more",
        basis="second-hand: ONR Digital Computer Newsletter 12(3), 1960",
    )  # fmt: skip


class TrainerSettings(Model):
    """Who is reinforced, when, and which way."""

    procedure: Literal["corrective", "forced", "spontaneous"] = setting(
        "corrective", "Reinforce on an error; always; or toward the machine's own answer", basis=_NOTES
    )
    hold: int = setting(1, "Most pulses in one correction, which ends once right", "pulses", ge=1, le=1000)
    system: Literal["alpha", "beta", "gamma"] = setting(
        "alpha", "Active units gain a pulse; share a constant; or gain what the inactive ones lose", basis=_PAPER
    )
    signs: Literal["both", "reward"] = setting("both", "Turn dials both ways, or only up", basis=_PAPER)
    rate: float = setting(
        1.0,
        "Learning rate: multiplies a motor's travel. An analog cell gets this many pulses, rounded, but never to 0",
        ge=0,
        le=1000,
    )
    margin_v: float = setting(0.0, "Correct a right answer too, unless it is right by more", "V", ge=0, le=1e6)
    relative_margin: float = setting(
        0.0, "Cut the right class's sum by this before judging; needs `strongest`", "share", _KUSSUL, ge=0, le=1
    )
    wrong: float = setting(0.0, "Presentations on which the trainer names another class", "share", ge=0, le=1)


class RetinaConfig(LearnerConfig):
    """The base of the settings of a learner that looks through the Mark I's photocells."""

    photocells: PhotocellSettings = Field(default_factory=PhotocellSettings)


class DeviceConfig(RetinaConfig):
    """The base of the settings of a learner whose weights are devices."""

    device: DeviceSettings = Field(default_factory=lambda: DeviceSettings(kind=DEFAULT_DEVICE))
    motors: MotorSettings = Field(default_factory=MotorSettings)
    potentiometers: PotentiometerSettings = Field(default_factory=PotentiometerSettings)

    @property
    def full_scale_v(self) -> float:
        """The value of a cell at the top of its range. A cell has ends, even if a potentiometer is given none."""
        return self.potentiometers.range_v or _USUAL_RANGE_V

    @property
    def pulses_in_a_correction(self) -> int:
        """A cell takes only whole pulses."""
        return max(1, round(self.pulse_rate)) if self.pulse_rate else 0

    @property
    def stuck_share(self) -> float:
        return max(self.potentiometers.stuck, self.device.stuck)

    @property
    def pulse_rate(self) -> float:
        """What the travel of every pulse is multiplied by."""
        return 1.0

    @property
    def pulse_v(self) -> float:
        """How far a nominal motor turns in one pulse, or how far a cell would move if it were linear."""
        if self.device.kind == CELL:
            return 2 * self.full_scale_v / self.device.up.states * self.pulses_in_a_correction
        return self.motors.speed_v_s * self.pulse_rate * max(0.0, self.clock.reinforce_s - self.motors.delay_s)

    def why_unused(self, key: str) -> str:
        if self.device.kind == CELL and key.startswith("motors."):
            return "its weights are analog cells, which have no motors"
        return super().why_unused(key)

    @model_validator(mode="after")
    def _pulse_is_in_range(self) -> Self:
        if self.device.kind != CELL and self.pulse_v and not 0.000999 <= self.pulse_v <= 100:
            cause = f"one pulse would be {self.pulse_v:.3g} V; it should be from 0.001 to 100 V, or 0"
            rate = ["trainer.rate"] if "trainer" in type(self).model_fields else []
            raise conflict(cause, *rate, "motors.speed_v_s", "clock.reinforce_s", "motors.delay_s")
        return self


class MachineConfig(DeviceConfig):
    """A Mark I."""

    plugboard: PlugboardSettings = Field(default_factory=PlugboardSettings)
    association: AssociationSettings = Field(default_factory=AssociationSettings)
    response: ResponseSettings = Field(default_factory=ResponseSettings)
    readout: ReadoutSettings = Field(default_factory=ReadoutSettings)
    trainer: TrainerSettings = Field(default_factory=TrainerSettings)

    @property
    def units(self) -> int:
        """A-units."""
        return self.photocells.cells if self.plugboard.wiring == "identity" else self.association.units

    @property
    def unit_threshold(self) -> int:
        """The least excitation less inhibition that fires an A-unit."""
        return 1 if self.plugboard.wiring == "identity" else self.association.threshold

    @property
    def shared(self) -> bool:
        return self.response.source_sets == "shared"

    @property
    def pulse_rate(self) -> float:
        return self.trainer.rate

    @property
    def window(self) -> tuple[int, int]:
        """The rows and columns within which one A-unit's wires fall."""
        share = self.plugboard.window if self.plugboard.wiring == "local" else 1
        return max(1, round(share * self.photocells.rows)), max(1, round(share * self.photocells.columns))

    def why_unused(self, key: str) -> str:
        wiring = self.plugboard.wiring
        if wiring == "identity" and key in (*_WIRE_COUNTS, "association.units", "association.threshold"):
            return "it has one A-unit for each cell, since plugboard.wiring is identity"
        if wiring in ("list", "empty") and key in _WIRE_COUNTS:
            return f"no wires are drawn at random, since plugboard.wiring is {wiring}"
        if wiring != "local" and key == "plugboard.window":
            return f"plugboard.wiring is {wiring}, and only local wiring has a window"
        return super().why_unused(key)

    def code(self, classes: int) -> str:
        """How the lamps show this many classes."""
        if self.response.code != "auto":
            return self.response.code
        return "binary" if classes == 2 else "strongest"

    def r_units(self, classes: int) -> int:
        """How many R-units this many classes use."""
        return max(1, (classes - 1).bit_length()) if self.code(classes) == "binary" else classes

    def check_classes(self, count: int) -> None:
        super().check_classes(count)
        needed = self.r_units(count)
        response = self.response
        need = f"{count:,} classes need {needed:,} R-units under the code {self.code(count)!r}"
        if needed > response.units:
            raise InputError(f"{need}, and the machine has {response.units}", key="response.units")
        if needed > self.units and not self.shared:
            raise InputError(f"{need}, each with an A-unit of its own", key="association.units")

    @model_validator(mode="after")
    def _wiring_fits(self) -> Self:
        board = self.plugboard
        cells = self.photocells.cells
        if (board.wiring == "list") != (board.file is not None):
            raise InputError("`wiring: list` and `file` go together", key="plugboard.file")
        if board.wiring in ("identity", "list", "empty"):
            return self
        each = self.association.excitatory + self.association.inhibitory
        wires = each * self.units
        room = self.window[0] * self.window[1]
        wire_keys = "association.excitatory", "association.inhibitory"
        if not 1 <= each <= room:
            cause = f"an A-unit has {each} wires, and needs from 1 to the {room} cells that it can reach"
            raise conflict(cause, *wire_keys, "plugboard.window", "photocells.rows", "photocells.columns")
        keys = "association.units", "plugboard.sockets", *wire_keys, "photocells.rows"
        if board.sockets and wires > board.sockets * cells:
            raise conflict(
                f"{self.units:,} A-units of {each} wires need {wires:,} sockets, and {cells:,} cells of "
                f"{board.sockets} have {board.sockets * cells:,}; set plugboard.sockets to 0 for no limit",
                *keys,
            )
        if wires > MAX_WIRES:
            raise conflict(f"{wires:,} wires are more than the limit of {MAX_WIRES:,}", *keys)
        return self

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        response = self.response
        trainer = self.trainer
        if self.shared and self.units * response.units > MAX_DIALS:
            cause = f"A-units times R-units is more than the limit of {MAX_DIALS:,} dials"
            raise conflict(cause, "association.units", "response.units")
        if self.photocells.grey and not (self.shared and self.plugboard.wiring == "identity"):
            cause = "grey levels need identity wiring and shared source sets"
            raise conflict(cause, "photocells.grey", "plugboard.wiring", "response.source_sets")
        if self.association.signed and not self.photocells.grey:
            raise conflict("signed inputs need grey levels", "association.signed", "photocells.grey")
        if trainer.signs == "reward" and response.code in ("binary", "auto"):
            cause = "reward alone can never turn a lamp off, so it cannot teach the binary code"
            raise conflict(f"{cause}; set response.code to strongest", "trainer.signs", "response.code")
        if trainer.relative_margin and response.code != "strongest":
            cause = "a relative margin compares classes, so it needs response.code to be strongest"
            raise conflict(cause, "trainer.relative_margin", "response.code")
        return self
