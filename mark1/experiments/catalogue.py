"""What is bundled. It only reads the files, so it needs none of the machine."""

from typing import NamedTuple

from mark1.settings.bundled import bundled, find

KINDS = "config", "device", "scenario", "lesson", "replay"


class Entry(NamedTuple):
    name: str
    title: str
    kind: str
    date: str = ""  # of a replay; it starts with the year


def catalogue(kind: str | None = None) -> list[Entry]:
    """Configs, devices, plain scenarios, lessons in teaching order and replays by date; or those of one kind."""
    ranked = [(Entry(name, find("configs", name).get("title", ""), "config"), 0.0) for name in bundled("configs")]
    ranked.append((Entry("potentiometer", "The Mark I's motor and potentiometer", "device"), 0.0))
    ranked += [(Entry(name, find("devices", name).get("title", ""), "device"), 0.0) for name in bundled("devices")]
    for name in bundled("scenarios"):
        document = find("scenarios", name)
        story = document.part("story")
        its_kind = "replay" if story.get("date") else "lesson" if story.data else "scenario"
        entry = Entry(name, document.get("title", ""), its_kind, story.get("date", ""))
        ranked.append((entry, float(story.get("order", 0))))
    ranked.sort(key=lambda pair: (KINDS.index(pair[0].kind), pair[0].date, pair[1]))
    return [entry for entry, _ in ranked if kind in (None, entry.kind)]
