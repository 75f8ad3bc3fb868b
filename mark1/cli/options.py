"""Arguments and options that several commands take."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mark1.cli import terminal
from mark1.errors import InputError

if TYPE_CHECKING:
    from mark1.experiments.scenario import Plan


def folder(text: str) -> Path:
    if not text:  # as from an unset shell variable
        raise typer.BadParameter("it is empty; write . for the current folder")
    return Path(text)


Scenario = Annotated[str, typer.Argument(metavar="SCENARIO", help="A bundled name (see `mark1 list`) or a YAML file.")]
Config = Annotated[str | None, typer.Option("--config", metavar="NAME|FILE", help="Replace the scenario's machine.")]
Seed = Annotated[int | None, typer.Option("--seed", metavar="N", help="Replace the scenario's seed.")]
Sets = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, or a path into the scenario. Repeatable."),
]
Out = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", parser=folder, help="Write the results to this folder.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]


def plan_from(
    scenario: str, config: str | None = None, seed: int | None = None, sets: list[str] | None = None
) -> "Plan":
    from mark1.experiments.overridden_options import refuse_lost_seeds
    from mark1.experiments.scenario import load_plan
    from mark1.settings.layers import parse_assignment

    if scenario.lower().endswith((".csv", ".tsv")):
        raise InputError("this is a table; `mark1 new mine.yaml --from TABLE` writes a scenario for it", scenario)
    try:
        plan = load_plan(scenario, config, seed, dict(map(parse_assignment, sets or [])))
    except InputError as error:
        if os.path.isdir(scenario) and error.cause.startswith("no bundled"):  # noqa: PTH112 (it never raises)
            raise InputError(
                "this is a folder; `mark1 new mine.yaml --from FOLDER` writes a scenario for it", scenario
            ) from None
        if config and error.cause.startswith("unknown key"):
            _refuse_device(config)
        raise
    if seed is not None:
        refuse_lost_seeds(plan, "--seed")
    return plan


def _refuse_device(config: str) -> None:
    from mark1.cli.file_kinds import kind_of
    from mark1.settings.bundled import find

    if kind_of(find("configs", config), {}) == "device":
        option = terminal.set_options([f"device={config}"])
        raise InputError(f"this file describes a device, not a whole machine; use `{option}`", "--config")
