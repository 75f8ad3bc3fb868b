"""The manual's learner, source, measure and device, installed as a plugin and taken through the commands."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

MANUAL = (Path(__file__).parents[1] / "docs/extending.md").read_text(encoding="utf-8")


@pytest.fixture
def command(tmp_path):
    parts = MANUAL[: MANUAL.index("## Using them")]
    (tmp_path / "my_parts.py").write_text("\n\n".join(re.findall(r"```python\n(.*?)```", parts, re.S)))
    (tmp_path / "stripes.yaml").write_text(re.findall(r"```yaml\n(.*?)```", MANUAL, re.S)[0])
    metadata = tmp_path / "my_parts-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: my-parts\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[mark1.plugins]\nmy_parts = my_parts\n")

    def run(line):
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        words = [sys.executable, "-m", "mark1", *line.split()]
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_they_go_through_a_report_a_sweep_and_the_console(command, tmp_path):
    results = json.loads(command("run stripes.yaml --out out --json"))
    assert results["steps"][-1]["accuracy"] > 0.9
    assert [(claim["measure"], claim["measured"] > 0.85) for claim in results["claims"]] == [("balanced", True)]
    assert "upright" in (tmp_path / "out/report.html").read_text(encoding="utf-8")

    command("sweep stripes.yaml --vary rate=0,0.1 --seeds 3 --jobs 2 --out sweep")
    rows = list(csv.DictReader((tmp_path / "sweep/results.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [float(row["accuracy"]) > 0.9 for row in rows] == [False] * 3 + [True] * 3
    assert rows[3]["fingerprint"] == results["fingerprint"]

    for shown in "stripes.yaml", "out/machine.npz":
        command(f"console {shown} --screenshot {Path(shown).stem}.png --size 800x480")
        assert len(Image.open(tmp_path / f"{Path(shown).stem}.png").getcolors(1 << 20)) > 100
    assert json.loads(command("diagnose stripes.yaml --json"))["learns"]
    assert json.loads(command("run letters --set device=leaky --json"))["passed"]
