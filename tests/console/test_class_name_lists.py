"""An exhibit's class names may be typed with or without brackets."""

import pytest

from mark1.console.control.kiosk_settings import Exhibit
from mark1.errors import InputError
from mark1.settings.model import validate
from mark1.settings.yaml_text import parse_yaml


@pytest.mark.parametrize("typed", ["[Sun, Full moon]", "Sun, Full moon", "\n  en: Sun, Full moon"])
def test_the_brackets_may_be_left_out(typed):
    exhibit = validate(Exhibit, parse_yaml(f"class_names: {typed}", "hall.yaml"))
    assert exhibit.class_names_in("en") == ["Sun", "Full moon"]


def test_a_fault_in_one_languages_list_is_named_with_its_line():
    with pytest.raises(InputError, match=r"hall.yaml:3: class_names.fr: should have at least 2 items"):
        validate(Exhibit, parse_yaml("class_names:\n  en: [Sun, Moon]\n  fr: [Soleil]", "hall.yaml"))
