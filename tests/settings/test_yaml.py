"""YAML as people type and save it, and the message for each way of getting it wrong."""

import contextlib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mark1 import InputError, Machine
from mark1.core.loading import read_config
from mark1.experiments.scenario import load_plan
from mark1.settings.document import Document
from mark1.settings.layers import layered
from mark1.settings.yaml_text import dump_yaml, parse_yaml

CLEAN = "base: ideal\ntitle: Café\nmotors:\n  backlash_v: 0.001\nresponse:\n  code: one_each\n  bias: true\n"


def config_from(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_config(layered(Document(path)))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace(": ", ":\t"),
        f"---\n{CLEAN}---\n",
        CLEAN.replace("0.001", "1e-3").replace("true", "Yes"),
        CLEAN.replace("motors", "Motors").replace("backlash_v", "Backlash V").replace("one_each", "One each"),
        CLEAN.replace("base: ideal", "BASE: Ideal") + "photocells:\n",
        CLEAN.replace("motors:\n  backlash_v", "motors.backlash_v"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, content):
    assert config_from(tmp_path / "Mön fichier.YML", content) == config_from(tmp_path / "clean.yaml", CLEAN)


def test_scalars_stay_text():
    assert parse_yaml("[no, on, 010, 1e-3, 00110, !!python/name:os.system x]", "f").data == [
        *("no", "on", "010", "1e-3", "00110", "x")
    ]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("motors:\n  backlsh_v: 1\n", r":2: motors.backlsh_v: unknown key; did you mean 'backlash_v'\?"),
        ("\nphotocells:\n  dead: 1.5\n", ":3: photocells.dead: should be less than or equal to 1, not '1.5'"),
        ("motors:\n  jitter: 0,5\n", ":2: .*write decimals with a point"),
        ("motors:\n  jitter: nan\n", ":2: .*finite"),
        ("association: {units: 2.5}\n", ":1: .*whole number"),
        ("association: {units: 1.000}\n", ":1: .*no mark between thousands"),
        ("trainer: {system: gama}\n", r":1: .*did you mean 'gamma'\?"),
        ("title: a\nmotors: {}\ntitle: b\n", ":3: the key 'title' is repeated; it is also on line 1"),
        ("base: ideal\nmotors: {jitter: 0}\nMotors: {jitter: 1}\n", ":3: .*repeated"),
        ("base: ideal\nmotors: {jitter: 0}\nmotors.jitter: 1\n", ":3: .*repeated"),
        ("motors:\n\tjitter: 0\n", ":2: .*spaces, not tabs"),
        ("motors: {jitter: 0\n", ":2: not valid YAML.*starts on line 1"),
        ("title:\u00a0a\nbase: ideal\n", ":2: .*no-break space"),
        ("title: Lesson 1: XOR\n", ":1: .*quote text"),
        ("motors: 3\n", ":1: motors: should be `name: value` pairs"),
        ("base: mark1\n\nassociation:\n  excitatory: 30\n", ":4: association.excitatory: .* need 20,480 sockets"),
        ("base: large\nplugboard: {sockets: 40}\n", ":2: plugboard.sockets: 32,000 A-units"),
        ("trainer: {signs: reward}\n", ":1: trainer.signs: reward alone"),
        ("clock: {expose_s: 0.025}\n", ":1: clock.expose_s: should be a whole number of 0.01 s ticks"),
        ("title: x\nbase: idael\n", r":2: .*did you mean 'ideal'\?"),
        ("base: gone.yaml\n", ":1: .*gone.yaml: no such file"),
        ("base: c.yaml\n", ":1: .*loop"),
        ("title: a\n---\ntitle: b\n", ":3: a second document"),
        ("", ": the file is empty"),
        ("title: Café\n".encode("cp1252"), ": not UTF-8 text"),
        pytest.param("a: " + "[" * 40 + "]" * 40, ":1: nested deeper than the limit", id="deep"),
        pytest.param(BOMB, r":\d+: more than the limit of 200,000 values", id="aliases"),
        ("a: &a [*a]\n", ":1: no anchor 'a' is complete"),
    ],
)
def test_bad_input_names_the_file_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"c\.yaml{message}"):
        config_from(tmp_path / "c.yaml", content)


def test_a_fault_in_a_base_is_blamed_on_the_base(tmp_path):
    (tmp_path / "under.yaml").write_text("title: x\nmotors: {jitter: 7}\n")
    with pytest.raises(InputError, match=r"under\.yaml:2: motors\.jitter"):
        config_from(tmp_path / "c.yaml", "base: under.yaml\nmotors: {spread: 0}\n")


def test_overrides_apply_last_and_leave_the_bundled_config_alone():
    assert (
        Machine({"base": "worn", "motors": {"jitter": 0.5}}, overrides={"motors.jitter": 0}).config.motors.jitter == 0
    )
    assert Machine("worn").config.motors.jitter == 0.2


def test_a_key_set_beneath_a_short_form_keeps_it():
    scenario = {"stimuli": {"cards": {"letters": "EX"}}, "steps": [{"train": "cards"}]}
    train = load_plan(scenario, overrides={"steps.0.train.passes": "3"}).scenario.steps[0].action
    assert (train.stimuli, train.passes) == ("cards", 3)


TEXT = st.text(st.characters(codec="utf-8"), max_size=12)
KEYS = st.text("abc01", min_size=1, max_size=3)


@given(st.recursive(TEXT, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)))
def test_what_is_written_reads_back_as_pyyaml_reads_it(value):
    text = dump_yaml({"value": value})
    assert parse_yaml(text, "f").data == yaml.load(text, yaml.BaseLoader) == {"value": value}


PIECES = [
    *"[]{}:,-&*?|#'\"\t\0",
    "\n",
    "\n  ",
    ": ",
    "base",
    "motors",
    "jitter",
    "learner",
    "file",
    "1",
    "<<",
    "a",
    ".",
]


@given(st.integers(0, len(CLEAN)), st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_text_gives_a_config_or_a_clear_error(tmp_path_factory, at, pieces):
    with contextlib.suppress(InputError):
        config = config_from(tmp_path_factory.getbasetemp() / "f.yaml", CLEAN[:at] + "".join(pieces) + CLEAN[at:])
        assert config.photocells.cells == 400
