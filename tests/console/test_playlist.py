"""What a kiosk shows of the scenarios and exports in its playlist."""

from pathlib import Path

import pytest

from mark1.errors import InputError
from mark1.files.size_limits import MB, require_file


@pytest.mark.parametrize(
    ("missing", "ending"),
    [
        ("our-machine.start.npz", "no such file"),
        ("our-machine.npz", "no such file"),
        ("our-machin.yaml", "did you mean 'our-machine.yaml'?"),
        ("our-machine.yml", "did you mean 'our-machine.yaml'?"),
        ("our-machine", "did you mean 'our-machine.yaml'?"),
    ],
)
def test_only_a_file_of_the_same_kind_is_suggested_for_a_missing_one(missing, ending):
    Path("our-machine.yaml").touch()
    with pytest.raises(InputError) as raised:
        require_file(Path(missing), MB)
    assert str(raised.value).endswith(ending)
