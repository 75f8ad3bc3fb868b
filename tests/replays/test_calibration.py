"""The method of the calibration study, on a made-up record whose settings are known."""

import runpy
from pathlib import Path

import numpy as np

STUDY = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "calibration_study.py"))
SCENE = 0.7, 0, 0.6
WIRING = {"association.excitatory": 4, "association.inhibitory": 4, "association.threshold": 2}
FAULTS = {"photocells.read_noise": 0.01, "motors.spread": 0.15, "motors.jitter": 0.15, "motors.backlash_v": 0.05}
TRUTH = WIRING | FAULTS | {"potentiometers.stuck": 0.02}


def test_the_settings_behind_a_made_up_record_are_not_ruled_out():
    record = STUDY["scores"](SCENE, [TRUTH], 3, jobs=1)
    table = STUDY["sample"]([SCENE], 120, 1, jobs=1)
    near = [abs(table[name] - record[name].mean()) <= 0.1 for name in ("alphabet", "added", "at_once", "e_x")]
    agrees = np.all(near, axis=0)
    assert 10 <= agrees.sum() <= 80
    for key, value in TRUTH.items():
        low, _, high = STUDY["usual_range"](table[key][agrees])
        assert low <= value <= high, key
