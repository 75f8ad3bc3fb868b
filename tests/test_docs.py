"""Every example in the manual runs, and every link in it leads somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from mark1.cli import app
from mark1.core.loading import read_config
from mark1.experiments.scenario import load_plan
from mark1.settings.layers import layered, parse_assignment
from mark1.settings.yaml_text import parse_yaml
from mark1.sweeps import parse_axes

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]}


def examples(page):
    return re.findall(r"^```(python|yaml|sh)\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    names = {"__name__": "example"}
    for language, text in examples(page):
        if language == "python":
            exec(compile(text, page, "exec"), names)
        elif language == "yaml":
            document = parse_yaml(text, page)
            if document.get("steps"):
                assert load_plan(document).scenario.steps
            elif document.get("base"):
                assert read_config(layered(document)).photocells.cells
        else:
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("mark1 "):
                    command = [sys.executable, "-m", *shlex.split(line, comments=True)]
                    done = subprocess.run(command, capture_output=True, text=True)
                    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"


def shown_commands():
    """The commands of the `console` blocks. Most need a display or a user's files, or take minutes."""
    for page, path in PAGES.items():
        for block in re.findall(r"^```console\n(.*?)^```", path.read_text(encoding="utf-8"), re.S | re.M):
            for line in re.findall(r"^\$ mark1 ([^|\n]*)", block.replace("\\\n", " "), re.M):
                if words := shlex.split(line, comments=True):
                    yield page, words


def test_every_command_that_is_shown_has_real_options_and_real_scenarios():
    commands = list(shown_commands())
    assert len(commands) > 15
    for page, (name, *words) in commands:
        given = typer.main.get_command(app).commands[name].make_context(name, list(words)).params
        if (scenario := given.get("scenario")) and "." not in scenario:
            sets = [each for each in given.get("sets") or [] if not each.endswith(".yaml")]  # the reader's own files
            overrides = dict(map(parse_assignment, sets))
            plan = load_plan(scenario, given.get("config"), overrides=overrides)
            for key, values in parse_axes(given.get("vary") or []).items():
                assert all(plan.varied({key: value}) for value in values), page


def test_the_readmes_commands_run(mark1):
    commands = [words for page, words in shown_commands() if page == "README.md"]
    commands = commands[: [words[0] for words in commands].index("new")]  # the rest need a user's pictures
    assert len(commands) >= 4
    for words in commands:
        assert mark1(*words).status == 0, words


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page].read_text(encoding="utf-8"))
    for file, anchor in links:
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
