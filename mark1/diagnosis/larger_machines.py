"""Remedies that give the dials more to work with: more A-units, other wiring, or another machine."""

from collections.abc import Iterator, Mapping
from typing import Any

from mark1.diagnosis.case import Case, Remedy


def rewired(case: Case, units: int | None = None) -> Remedy:
    """A working layer of A-units, with as many wires as the retina has room for."""
    wires = min(10, max(1, case.learner.config.photocells.cells // 4))
    return case.machine(
        {
            "photocells.grey": False,
            "association.signed": False,
            "plugboard.wiring": "random",
            "association.excitatory": wires,
            "association.inhibitory": wires,
            "association.threshold": 2 if wires > 4 else 1,
        }
        | _units(case, units or case.setting("association.units"), 2 * wires)
    )


def _units(case: Case, units: int, wires: int) -> dict[str, int]:
    fits = units * wires <= case.setting("plugboard.sockets") * case.learner.config.photocells.cells
    return {"association.units": units} | ({} if fits else {"plugboard.sockets": 0})


def enlarged(case: Case) -> Iterator[Remedy]:
    """Ways to give the dials more to work with, the smallest first."""
    if case.is_table:
        yield from _for_a_table(case)
        return
    config = case.learner.config
    classes = len(case.learner.classes)
    units = max(512, 4 * config.units)
    wires = config.association.excitatory + config.association.inhibitory
    own = {"response.source_sets": "shared", "response.code": "strongest"}
    own_sets = case.machine(own | {"response.units": max(classes, config.response.units)}) if classes > 2 else {}
    if config.plugboard.wiring == "identity":
        yield case.machine({"response.bias": True})
    elif units <= 32_768:
        yield own_sets
        yield case.machine(_units(case, units, wires))
        if own_sets:
            yield own_sets | case.machine(_units(case, units, wires))
    yield rewired(case, min(units, 32_768))


def _for_a_table(case: Case) -> Iterator[Remedy]:
    """A-units need a run of photocells for each column, so rewiring a table's small retina is not enough."""
    classes = len(case.learner.classes)
    yield case.machine({"response.bias": True})
    own_units = {"response.source_sets": "shared", "response.code": "strongest", "response.units": classes}
    if classes > 2:
        yield case.machine(own_units)
    yield _other_machine(case, "mark1", own_units if classes > 2 else {})
    yield _other_machine(case, "large", {"response.units": classes, "response.bias": True})


def _other_machine(case: Case, name: str, settings: Remedy) -> Remedy:
    """A bundled machine with these settings.

    An earlier `--set` would still apply on top of the new machine, so its key is given that machine's value.
    """
    remedy = {"machine": name} | settings
    earlier_keys = [".".join(map(str, option.key)) for option in case.plan.options if option.key]
    wanted = _flattened(case.plan.varied(remedy).config.model_dump(mode="json", exclude_none=True))
    if all(key in wanted for key in earlier_keys):
        return remedy | {key: wanted[key] for key in earlier_keys}
    # An earlier option replaced a whole part, such as the device. The present machine is changed key by key instead.
    present = _flattened(case.plan.config.model_dump(mode="json", exclude_none=True))
    return {key: value for key, value in wanted.items() if key != "title" and present.get(key) != value}


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Remedy:
    flat: Remedy = {}
    for key, value in settings.items():
        if isinstance(value, Mapping):
            flat |= _flattened(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat
