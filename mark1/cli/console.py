"""`mark1 console`."""

import re
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mark1 import console
from mark1.cli import options, terminal
from mark1.errors import InputError, nearest, quoted
from mark1.files.atomic import require_folder, write_files

if TYPE_CHECKING:
    from mark1.console.control.desktop_mode import Desktop
    from mark1.console.control.kiosk import Kiosk
    from mark1.console.model.session import Session
    from mark1.experiments.scenario import Plan

FIRST_SCENARIO = "letters"
MIN_SIDE = 320
MAX_SIDE = 8192
MAX_RECORDED_PIXELS = 1920 * 1080

Source = Annotated[
    str | None,
    typer.Argument(metavar="[SCENARIO | MACHINE.npz]", help="A bundled name, a YAML file or a saved machine."),
]
Size = Annotated[
    str | None, typer.Option("--size", metavar="WxH", help="The size of the window or picture, in pixels.")
]
IsKiosk = Annotated[bool, typer.Option("--kiosk", help="Full screen, for visitors with a touch display.")]
Exhibit = Annotated[Path | None, typer.Option("--exhibit", metavar="FILE", help="A kiosk, as this file sets it up.")]
Rehearse = Annotated[bool, typer.Option("--rehearse", help="Compile all that a kiosk's visitors can reach, and exit.")]
Screenshot = Annotated[
    Path | None,
    typer.Option("--screenshot", metavar="FILE.png", help="Save a picture of the scenario's end, and exit."),
]
Record = Annotated[Path | None, typer.Option("--record", metavar="FILE.gif", help="Record it playing, and exit.")]
Panel = Annotated[
    str | None, typer.Option("--panel", metavar="NAME", help="With --screenshot: only this panel, with no buttons.")
]
StepNumber = Annotated[
    int | None, typer.Option("--step", metavar="N", min=0, help="With --screenshot: after this step, counted from 0.")
]
Display = Annotated[int, typer.Option("--display", metavar="N", min=1, help="The display to open on, counted from 1.")]
Language = Annotated[str | None, typer.Option("--language", metavar="CODE", help="en, fr, es, or your own CODE.po.")]


class ThemeName(StrEnum):
    dark = "dark"
    light = "light"


Theme = Annotated[ThemeName, typer.Option("--theme", case_sensitive=False, help="Light suits a bright lecture hall.")]


def command(
    source: Source = None,
    size: Size = None,
    kiosk: IsKiosk = False,
    exhibit: Exhibit = None,
    rehearse: Rehearse = False,
    screenshot: Screenshot = None,
    record: Record = None,
    panel: Panel = None,
    step: StepNumber = None,
    theme: Theme = ThemeName.dark,
    display: Display = 1,
    language: Language = None,
    config: options.Config = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
) -> None:
    """Open the operator's console."""
    pixels = _pixels(size) if size else None
    kiosk = kiosk or rehearse or exhibit is not None
    saved = Path(source) if source and source.lower().endswith(".npz") else None
    if saved and (config or seed is not None or sets or kiosk):
        raise InputError("a saved machine keeps its own settings, and cannot take --config, --seed, --set or --kiosk")

    if source and not saved:
        _refuse_an_exhibit_file(source)
    if exhibit:
        _refuse_a_scenario(exhibit)
    if panel and not screenshot:
        raise InputError("this goes with --screenshot", "--panel")
    if step is not None and (kiosk or not screenshot):
        raise InputError("this goes with --screenshot, outside a kiosk", "--step")

    def plan() -> "Plan":
        return options.plan_from(source or FIRST_SCENARIO, config, seed, sets)

    def session() -> "Session":
        from mark1.console.control.files import opened_machine
        from mark1.console.model.session import checked

        if saved:
            return opened_machine(saved)
        return checked(plan())

    def host() -> "Desktop | Kiosk":
        from mark1.console import language as languages
        from mark1.console.control.desktop_mode import Desktop
        from mark1.console.control.kiosk import Kiosk
        from mark1.console.control.kiosk_settings import read_exhibit, set_up, with_sentences
        from mark1.console.model.playlist import prepare
        from mark1.settings.document import Document

        chosen = languages.load_language(language, exhibit.parent if exhibit else Path()) if language else None
        if not kiosk:
            languages.use(chosen or languages.current())
            desktop = Desktop(session())
            desktop.console.theme = theme
            return desktop
        setup = read_exhibit(exhibit) if exhibit else set_up(Document({"languages": languages.bundled_codes()}))
        if chosen:
            others = [each for each in setup.languages if each.code != chosen.code]
            setup = setup._replace(languages=[with_sentences(chosen, setup.exhibit), *others])
        if source or config or sets or seed is not None:
            setup = setup._replace(entries=[prepare(plan()), *setup.entries])
        return Kiosk(setup, theme)

    if rehearse:
        _rehearse(host())
    elif screenshot or record:
        _take_pictures(host, pixels, screenshot, record, panel, step)
    elif source or kiosk or console.has_display():
        if closing_message := console.show(host, pixels, kiosk, display):
            terminal.note(closing_message)
    else:
        from mark1.cli import run

        terminal.note(f"There is no display, so the scenario {FIRST_SCENARIO!r} runs here in the terminal.")
        run.command(FIRST_SCENARIO, config, seed, sets)


def _refuse_an_exhibit_file(source: str) -> None:
    from mark1.cli.file_kinds import kind_of
    from mark1.console.control.kiosk_settings import Exhibit as ExhibitSettings
    from mark1.settings.bundled import bundled, find

    if source.lower() in bundled("scenarios"):
        return
    if kind_of(find("scenarios", source), {"exhibit": ExhibitSettings}) == "exhibit":
        line = terminal.shell_line("mark1", "console", "--exhibit", source)
        raise InputError(f"this is an exhibit file, not a scenario; open it with `{line}`", source)


def _refuse_a_scenario(exhibit: Path) -> None:
    from mark1.cli.file_kinds import kind_of
    from mark1.console.control.kiosk_settings import Exhibit as ExhibitSettings
    from mark1.settings.yaml_text import read_yaml

    document = read_yaml(exhibit)
    if "steps" in document.data and kind_of(document, {"exhibit": ExhibitSettings}) == "scenario":
        line = terminal.shell_line("mark1", "console", "--kiosk", str(exhibit))
        raise InputError(
            f"this is a scenario, not an exhibit file; list it under `playlist` in one, or show it with `{line}`",
            exhibit,
        )


def _pixels(size: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,6})\s*[xX×]\s*([0-9]{1,6})\s*", size)
    if not (match and all(MIN_SIDE <= int(side) <= MAX_SIDE for side in match.groups())):
        raise InputError(f"should be like 1280x720, each from {MIN_SIDE} to {MAX_SIDE}, not {quoted(size)}", "--size")
    return int(match[1]), int(match[2])


def _rehearse(kiosk: Any) -> None:
    from mark1.console.control import precompile

    plans = precompile.reachable(kiosk)
    with terminal.progress_bar() as show:
        for number, plan in enumerate(plans):
            show(plan.title, number, len(plans))
            precompile.rehearse(plan)
    terminal.say("The exhibit is ready.")


def _take_pictures(
    host: "Callable[[], Desktop | Kiosk]",
    size: tuple[int, int] | None,
    screenshot: Path | None,
    record: Path | None,
    panel: str | None,
    step: int | None,
) -> None:
    console.require_pygame()
    from mark1.console import screenshots
    from mark1.console.control.buttons_and_keys import PANELS

    if panel and panel not in PANELS:
        raise InputError(f"{quoted(panel)} is not a panel{nearest(panel, PANELS)}", "--panel")

    if record and size and size[0] * size[1] > MAX_RECORDED_PIXELS:
        raise InputError("a recording can be at most 1920x1080", "--size")
    jobs: list[tuple[Path | None, str, Callable[..., bytes], tuple[int, int]]] = [
        (screenshot, ".png", partial(screenshots.screenshot, panel=panel, step=step), (1920, 1080)),
        (record, ".gif", screenshots.recording, (1024, 576)),
    ]
    for path, suffix, *_ in jobs:
        if path and path.suffix.lower() != suffix:
            raise InputError(f"the name should end in {suffix}", path)
        if path:
            screenshots.refuse_other_picture(path)
    for path, _, take, usual in jobs:
        if path:
            shown = host().console
            require_folder(path.parent)
            write_files(path.parent, {path.name: take(shown, size or usual)})
            terminal.say(f"Wrote {path}")
