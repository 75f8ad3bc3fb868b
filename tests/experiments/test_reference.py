import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from mark1.experiments.reference import json_schema, reference_page
from mark1.hardware.config import MachineConfig
from mark1.settings.bundled import bundled


def test_the_reference_page_is_current():
    assert (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8") == reference_page()


def test_every_setting_of_the_hardware_has_a_meaning_a_basis_and_a_range():
    parts = MachineConfig.model_json_schema()["$defs"]
    for name, part in parts.items():
        for key, declared in part["properties"].items():
            if "$ref" in declared:  # a group of settings, which is checked as a part of its own
                continue
            assert declared["description"], key
            assert name == "SeedSettings" or declared["basis"].startswith(("assumed", "original", "second-hand")), key
            assert declared.get("type") not in ("number", "integer") or "maximum" in declared, key


@pytest.fixture(scope="module")
def validator():
    jsonschema.Draft202012Validator.check_schema(schema := json_schema())
    return jsonschema.Draft202012Validator(schema)


def test_the_schema_takes_every_bundled_file(validator):
    read = {
        name: yaml.safe_load(path.read_bytes()) for name, path in (bundled("scenarios") | bundled("configs")).items()
    }
    read = json.loads(json.dumps(read, default=str))  # as an editor has it, with dates as text
    scenarios = {
        name: data if "steps" in data else {"machine": data, "steps": ["reset"]} for name, data in read.items()
    }
    assert {name: error.json_path for name, data in scenarios.items() for error in validator.iter_errors(data)} == {}


@pytest.mark.parametrize(
    "scenario",
    [{}, {"steps": [{"trian": "a"}]}, {"steps": ["reset"], "machine": {"association": {"units": 0}}}],
)
def test_the_schema_refuses_mistakes(validator, scenario):
    assert not validator.is_valid(scenario)
