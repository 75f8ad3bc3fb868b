"""From a folder of pictures to a machine that classifies others."""

import csv
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mark1 import Machine
from mark1.core.loading import load_learner
from mark1.experiments.classifying import classify
from mark1.stimuli import StimulusSet, make_deck


def write_pages(folder, letters, each, seed):
    """Dark letters, anywhere on unevenly lit pages of different sizes."""
    spec = StimulusSet(letters=letters, count=each * len(letters), rotation=8)
    deck, random, paths = make_deck(spec, (40, 40), seed, "pages"), np.random.default_rng(seed), []
    for number, (light, label) in enumerate(zip(deck.light, deck.labels, strict=True)):
        ink = np.pad(light, random.integers(5, 50, (2, 2)))
        paths.append(Path(folder, label, f"{number}.jpg"))
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray((np.linspace(160, 240, ink.shape[1]) * (1 - ink / 300)).astype(np.uint8)).save(paths[-1])
    return paths


@pytest.mark.parametrize(("letters", "each"), [("EX", 8), ("EX", 1), ("ACEHKLOSTXZ", 4)])
def test_new_run_and_classify(mark1, letters, each):
    write_pages("my: pictures", letters, each, 1)
    Path("my: pictures/.DS_Store").touch()
    assert "Passed over 1 " in mark1("new", "work/mine.yaml", "--from", "my: pictures").out
    assert mark1("run", "work/mine.yaml", "--out", "out").status == 0
    fresh = write_pages("fresh", letters, 3, 2)
    verdicts = mark1("classify", "out/machine.npz", *fresh, "--json").json
    assert [verdict["file"] for verdict in verdicts] == list(map(str, fresh))
    assert np.mean([verdict["label"] == path.parent.name for verdict, path in zip(verdicts, fresh, strict=True)]) > 0.9
    assert mark1("classify", "out/machine.npz", fresh[-1], "--json").json == verdicts[-1:]


@pytest.mark.parametrize("config", ["mark1", "mlp"])
def test_classify_frames_as_the_lesson_did_but_does_not_distort(mark1, config):
    pages = write_pages("pages", "EX", 2, 1)
    framed = {"folder": "pages", "crop": "none", "ink": "dark"}
    Path("s.yaml").write_text(str({"stimuli": {"a": framed | {"shift": 3, "speckle": 0.2}}, "steps": [{"train": "a"}]}))
    mark1("run", "s.yaml", "--config", config, "--out", "out")
    seen = load_learner("out/machine.npz").retina(make_deck(StimulusSet(**framed), (20, 20), 1, "a").light)
    retinas = [verdict["retina"] for verdict in mark1("classify", "out/machine.npz", *pages, "--json").json]
    assert np.array_equal(retinas, seen if seen.dtype == bool else seen > 127)
    assert seen.any()


def test_what_cannot_be_done_is_named(mark1):
    (page,) = write_pages("one", "E", 1, 1)
    Path("torn.png").write_bytes(b"\x89PNG")
    Machine().save("blank.npz")
    Machine(classes=list("EX")).save("new.npz")
    assert "no answer" in mark1("classify", "new.npz", page).out
    for words, cause in [
        (("classify", "new.npz", "torn.png"), "torn.png"),
        (("classify", "blank.npz", page), "train it first"),
        (("classify", page, page), "not a saved machine"),
        (("new", "s.yaml", "--from", "one"), "there are 1"),
        (("new", "s.yaml", "--from", "ome"), "did you mean 'one'"),
        (("new", "torn.png"), "--from"),
    ]:
        said = mark1(*words)
        assert (said.status, said.out, cause in said.err) == (2, "", True)
    assert not Path("s.yaml").exists()


def test_classify_takes_folders(mark1):
    pages = write_pages("pages", "EX", 1, 1)
    Image.new("L", (99, 99), 255).save("pages/white.png")
    Path("pages/notes.txt").touch()
    Path("pages/empty").mkdir()
    Machine(classes=list("EX")).save("m.npz")
    verdicts = mark1("classify", "m.npz", "pages", "--json").json
    assert verdicts == mark1("classify", "m.npz", *pages, Path("pages/white.png"), "--json").json
    assert verdicts == [each._asdict() for each in classify(Machine(classes=list("EX")), Path("pages"))]
    assert [each["blank"] for each in verdicts] == [False, False, True]
    assert mark1("classify", "m.npz", "pages").out.count("no figure was found") == 1
    assert "holds no pictures" in mark1("classify", "m.npz", "pages/empty").err


@pytest.mark.parametrize("command", ["new", "check", "run", "diagnose"])
def test_a_picture_with_no_figure_is_named(mark1, caplog, command):
    write_pages("pages", "EX", 2, 1)
    Path("pages/nothing").mkdir()
    for name in "E/white.png", "nothing/1.png", "nothing/2.png":
        Image.new("L", (99, 99), 255).save(f"pages/{name}")
    Path("s.yaml").write_text(
        str({"machine": "ideal", "stimuli": {"a": {"folder": "pages"}}, "steps": [{"train": "a"}]})
    )
    assert mark1(command, *(["t.yaml", "--from", "pages"] if command == "new" else ["s.yaml"])).status == 0
    one, whole_class = (each.getMessage() for each in caplog.records if each.levelname == "WARNING")
    assert "white.png" in one and "any picture of the class 'nothing'" in whole_class


@pytest.mark.parametrize(("blank_class", "label"), [("E", None), ("nothing", "nothing")])
def test_an_empty_page_has_a_class_only_if_that_class_was_blank(mark1, blank_class, label):
    write_pages("pages", "EX", 2, 1)
    Path("pages", blank_class).mkdir(exist_ok=True)
    for path in "white.png", f"pages/{blank_class}/a.png", f"pages/{blank_class}/b.png":
        Image.new("L", (99, 99), 255).save(path)
    steps = [{"train": {"stimuli": "a", "passes": 200}}]
    Path("s.yaml").write_text(str({"stimuli": {"a": {"folder": "pages"}}, "steps": steps}))
    assert mark1("run", "s.yaml", "--config", "mlp", "--out", "out").status == 0
    (verdict,) = mark1("classify", "out/machine.npz", "white.png", "--json").json
    assert (verdict["label"], verdict["blank"]) == (label, True)
    assert (label or "no answer") in mark1("classify", "out/machine.npz", "white.png").out


def test_the_report_names_the_files(mark1):
    write_pages("pages", "EX", 2, 1)
    Path("pages/E/2.jpg").rename("pages/X/&lt;twin.jpg")
    Path("pages/E/twin.jpg").write_bytes(Path("pages/X/&lt;twin.jpg").read_bytes())
    Image.new("L", (99, 99), 255).save("pages/E/white.png")
    steps = [{"train": {"stimuli": "a", "passes": 20}}, {"test": "a"}]
    Path("s.yaml").write_text(str({"stimuli": {"a": {"folder": "pages"}}, "steps": steps}))
    mark1("run", "s.yaml", "--out", "out")
    samples, misread = words_in("out/report.html")[0].split("Misread")
    assert "X/&lt;twin.jpg" in samples and "No figure was found in E/white.png." in samples
    assert "twin.jpg" in misread


@pytest.mark.parametrize("each", [3, 4])
def test_a_test_that_is_the_lesson_again_is_called_so(mark1, each):
    write_pages("pages", "EX", each, 1)
    made = mark1("new", "mine", "--from", "pages")
    assert (made.status, "only the lesson again" in made.out) == (0, each == 3)
    diagnosed = mark1("diagnose", "mine.yaml")
    assert (diagnosed.status, "is in the lesson too" in diagnosed.out) == (0, each == 3)


def words_in(file):
    """The text that a browser would show, and the tags that it would act on."""
    parser, texts, tags = HTMLParser(), [], set()
    parser.handle_data, parser.handle_starttag = texts.append, lambda tag, attributes: tags.add(tag)
    parser.feed(Path(file).read_text("utf-8"))
    return "\n".join(texts), tags


def test_awkward_names_stay_text(mark1):
    names = ["=1+1", "<b>x</b>", "[red]", "$x^$"]
    cards = {name: [[float(place == turn) for place in range(4)]] for turn, name in enumerate(names)}
    steps = [{"train": {"stimuli": "a", "passes": 9}}, *({"test": {"stimuli": "a", "name": name}} for name in names)]
    shows = [{"show": {"stimuli": "a", "index": index}} for index in range(4)]
    Path("s.yaml").write_text(str({"stimuli": {"a": {"numbers": cards}}, "steps": steps + shows}))
    Image.new("L", (20, 20)).save("dark.png")
    ran = mark1("run", "s.yaml", "--out", "run")
    swept = mark1("sweep", "s.yaml", "--vary", f"title={str(names)[1:-1]}", "--seeds", 2, "--jobs", 1, "--out", "sweep")
    pages = [words_in(file) for file in ("run/report.html", "sweep/report.html", "sweep/accuracy.svg")]
    for name in names:
        assert all(name in text for text in (ran.out, swept.out, *(text for text, _ in pages)))
    assert not any("b" in tags for _, tags in pages)
    assert any(name in mark1("classify", "run/machine.npz", "dark.png").out for name in names)
    for file in Path().glob("*/*.csv"):
        assert not any(cell.startswith("=") for row in csv.reader(file.read_text().splitlines()) for cell in row)
    assert "'=1+1" in Path("sweep/results.csv").read_text()


def test_one_bad_file_does_not_stop_the_others(mark1):
    pages = write_pages("pages", "EX", 2, 1)
    Path("pages/E/torn.png").write_bytes(b"\x89PNG")
    Path("pages/X/scan.pdf").write_bytes(b"%PDF")
    Image.new("L", (30, 30)).save("pages/X/old.tga")
    Machine(classes=["E", "X"]).save("m.npz")
    said = mark1("classify", "m.npz", "pages", "missing.png", "--json")
    assert (said.status, [each["file"] for each in said.json]) == (2, sorted(map(str, pages)))
    assert all(name in said.err for name in ("torn.png", "scan.pdf", "old.tga", "missing.png"))


def test_a_picture_with_no_extension_is_known_by_its_content(mark1):
    write_pages("pictures", "EX", 4, 1)
    mark1("new", "mine.yaml", "--from", "pictures")
    mark1("run", "mine.yaml", "--out", "out")
    first, second = write_pages("fresh", "EX", 1, 2)
    first.rename("fresh/scan")
    Image.open(second).save("fresh/scan.002", "PNG")
    second.unlink()
    Path("fresh/README").write_text("BMX riders, P1 to P6")
    verdicts = classify("out/machine.npz", "fresh")
    assert [(Path(each.file).name, each.label) for each in verdicts] == [("scan", "E"), ("scan.002", "X")]


def test_an_empty_row_of_an_array_gets_the_answer_that_a_test_gives(mark1):
    steps = [{"train": {"stimuli": "a", "passes": 20}}]
    Path("s.yaml").write_text(str({"machine": "mlp", "stimuli": {"a": {"digits": [0, 1]}}, "steps": steps}))
    assert mark1("run", "s.yaml", "--out", "out").status == 0
    np.save("empty.npy", np.zeros((2, 8, 8)))
    verdicts = mark1("classify", "out/machine.npz", "empty.npy", "--json").json
    assert [(verdict["label"], verdict["blank"]) for verdict in verdicts] == [(verdicts[0]["nearest"], True)] * 2


def test_classes_that_differ_by_place_are_diagnosed(mark1):
    random = np.random.default_rng(0)
    for name, left in ("left", 10), ("right", 70):
        Path("sides", name).mkdir(parents=True)
        for number in range(16):
            page = np.full((120, 120), 255, np.uint8)
            top, height, width = random.integers((30, 15, 15), (60, 40, 40))
            page[top : top + height, left : left + width] = 0
            page[top + 4 : top + height - 4, left + 4 : left + width - 4] = 255
            Image.fromarray(page).save(f"sides/{name}/{number}.png")
    assert "this is a folder" in mark1("run", "sides").err
    mark1("new", "s.yaml", "--from", "sides")
    [finding] = mark1("diagnose", "s.yaml", "--json").json["findings"]
    assert "stimuli.lesson.crop=none" in finding["sets"] and finding["after"]["exam"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_cropping_is_not_blamed_for_classes_that_are_alike(mark1, seed):
    for number, path in enumerate(write_pages("pages", "E", 24, seed)):
        Path("alike", "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        Path(path).rename(Path("alike", "ab"[number % 2], Path(path).name))
    mark1("new", "s.yaml", "--from", "alike")
    result = mark1("diagnose", "s.yaml", "--json").json
    assert result["cured"] or not any("place or size" in each["cause"] for each in result["findings"])


def test_a_truth_table_is_not_told_to_get_more_examples(mark1):
    Path("and.yaml").write_text(
        "machine: textbook\nstimuli: {g: {truth_table: and}}\nsteps: [train: {stimuli: g, passes: 100}, test: g]"
    )
    result = mark1("diagnose", "and.yaml", "--json").json
    assert result["cured"] and not any("too few examples" in each["cause"] for each in result["findings"])
