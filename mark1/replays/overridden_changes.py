"""Refusing a variant's change that its series would overwrite at every point."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mark1.errors import InputError, Key
from mark1.experiments.scenario import Change, Scenario, setting_key
from mark1.settings.document import plain_key


def refuse_lost_changes(changes: Sequence[Change], series: Sequence[Sequence[Change]], owner: str) -> None:
    """`series` has the changes at each point, which apply last. `owner` is the variant whose `over` it is."""
    overwritten = [{key: each.key for each in point for key in _keys_of(each)} for point in series]
    for change in changes:
        # A series may vary one key of a set that the variant gives whole, so only the set's own name is compared.
        is_whole_set = change.key.startswith("stimuli.") and change.key.count(".") == 1
        for key in [plain_key(change.key)] if is_whole_set else _keys_of(change):
            rivals = [next((name for at, name in point.items() if key[: len(at)] == at), "") for point in overwritten]
            if all(rivals):
                cause = f"this would be lost, because `over` of the variant `{owner}` sets {rivals[0]} afterwards"
                advice = "leave one of them out, or give this value under an `over` of this variant's own"
                raise InputError(f"{cause}; {advice}", *change.origin, key=change.key)


def _keys_of(change: Change) -> Iterator[Key]:
    """The full key of each value that a change replaces. A whole machine replaces every setting."""
    key = plain_key(change.key)
    if not setting_key(change.key):
        yield ("machine",)
    elif key[0] in Scenario.model_fields:
        yield from _leaves(key, change.value)
    else:
        yield from _leaves(("machine", *key), change.value)


def _leaves(key: Key, value: Any) -> Iterator[Key]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _leaves(key + plain_key(name), inner)
    else:
        yield key
