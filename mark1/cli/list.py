"""`mark1 list`."""

from mark1.cli import options, terminal


def command(as_json: options.Json = False) -> None:
    """List the bundled configs, devices, scenarios, lessons and replays."""
    from mark1.experiments.catalogue import catalogue

    if as_json:
        terminal.say_json([entry._asdict() for entry in catalogue()])
    else:
        rows = []
        for entry in catalogue():
            year = entry.date[:4]
            rows.append((entry.kind, entry.name, f"{entry.title} ({year})" if year else entry.title))
        terminal.say_table(rows, ("Kind", "Name", "Title"))
