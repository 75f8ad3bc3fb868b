"""The camera and the readers, each beside what a user would write with Pillow, SciPy or NumPy."""

from harness import Row, best, main  # isort: skip

import gzip
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from mark1.compute.resampling import fit
from mark1.experiments.classifying import light_of_file
from mark1.stimuli import StimulusSet, draw_text, make_deck

RETINA = (20, 20)
SHIFTS = [(0, 0), (2, 0), (-2, 0), (0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1)]
SKEWS = [13, -13, 26, -26]


def measure(data: Path | None) -> Iterator[Row]:
    spec = StimulusSet(letters="0123456789", typeface="all", count=60_000, shift=2, rotation=15, scale=0.15)
    deck = make_deck(spec, (28, 28), 1, "digits")
    with tempfile.TemporaryDirectory() as folder:
        yield from camera(deck.light, deck.labels, Path(folder))
        yield from files(deck.light[:10_000], deck.labels[:10_000], Path(folder))
        yield from photographs(Path(folder))
    if data:
        images, labels = (data / f"train-{name}-ubyte.gz" for name in ("images-idx3", "labels-idx1"))
        ours = best(lambda: make_deck(afresh(idx=images, labels=labels, crop=20), RETINA, 1, ""), 2)
        theirs = best(lambda: np.frombuffer(gzip.decompress(images.read_bytes()), np.uint8, offset=16), 2)
        yield Row("Read MNIST's 60,000 gzipped digits and crop them", ours, "gzip alone", theirs)


def afresh(turns: Iterator[int] = count(), **keys: object) -> StimulusSet:  # noqa: B008
    """A set that no cache holds, since its paths are spelt in a new way each time."""
    detour = next(turns) + 1
    paths = {key: path for key, path in keys.items() if isinstance(path, Path)}
    spelt = {key: path.parent.joinpath(*["..", path.parent.name] * detour, path.name) for key, path in paths.items()}
    return StimulusSet.model_validate(keys | spelt)


def camera(pictures: np.ndarray, labels: np.ndarray, folder: Path) -> Iterator[Row]:
    ours = best(lambda: fit(pictures, *RETINA), 3)
    theirs = best(
        lambda: np.array([Image.fromarray(each).resize(RETINA, Image.Resampling.BOX) for each in pictures]), 1
    )
    yield Row("Fit 60,000 pictures of 28 x 28 to the retina", ours, "Pillow", theirs)

    letters = StimulusSet(letters="EX", count=200, shift=3)
    cards = [draw_text(each, RETINA) for each in "EX"]
    random = np.random.default_rng(1)
    theirs = best(lambda: np.array([ndimage.shift(card, random.integers(-3, 4, 2), order=0) for card in cards * 100]))
    yield Row("200 shifted letters", best(lambda: make_deck(letters, RETINA, 1, ""), 50), "SciPy", theirs)

    def distorted(picture: np.ndarray) -> np.ndarray:
        turn = np.radians(random.uniform(-15, 15))
        scale = random.uniform(0.9, 1.1)
        matrix = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) / scale
        offset = 13.5 - matrix @ (9.5 + random.integers(-2, 3, 2))
        light = ndimage.gaussian_filter(ndimage.affine_transform(picture, matrix, offset, RETINA, order=1), 0.6)
        return np.where(random.random(RETINA) < 0.02, ~light, light)

    np.savez(folder / "set.npz", pictures, labels)
    source = {"npz": folder / "set.npz", "crop": 20}
    spec = StimulusSet(**source, count=10_000, shift=2, rotation=15, scale=0.1, blur=0.6, speckle=0.02)
    theirs = best(lambda: np.array([distorted(each) for each in pictures[:10_000]]), 1)
    ours = best(lambda: make_deck(spec, RETINA, 1, ""), 3)
    yield Row("Shift, turn, scale, blur and speckle 10,000 pictures", ours, "SciPy", theirs)

    def viewed() -> list[np.ndarray]:
        views = [pictures[:, 4 - y : 24 - y, 4 - x : 24 - x].copy() for x, y in SHIFTS]
        for lean in np.tan(np.radians(SKEWS)):
            matrix = [[1, 0, 0], [0, 1, 0], [0, lean, 1]]
            offset = (0, 4, 4 - 9.5 * lean)
            views.append(ndimage.affine_transform(pictures, matrix, offset, (len(pictures), *RETINA), order=1))
        return views

    spec = StimulusSet(**source, views=[{"x": x, "y": y} for x, y in SHIFTS] + [{"skew": skew} for skew in SKEWS])
    ours = best(lambda: make_deck(spec, RETINA, 1, ""), 2)
    yield Row("Kussul's 13 views of 60,000 pictures", ours, "NumPy and SciPy", best(viewed, 1))


def with_pillow(path: Path) -> np.ndarray:
    """Orient, invert, crop and resize. It takes the ink to be dark and the page evenly lit."""
    ink = ImageOps.invert(ImageOps.exif_transpose(Image.open(path)).convert("L"))
    return np.asarray(ImageOps.pad(ink.crop(ink.point(lambda level: level > 127).getbbox()), RETINA))


def files(pictures: np.ndarray, labels: np.ndarray, folder: Path) -> Iterator[Row]:
    paths = [folder / "small" / label / f"{number}.png" for number, label in enumerate(labels)]
    for path, picture in zip(paths, pictures, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(~picture).save(path)
    ours = best(lambda: make_deck(afresh(folder=folder / "small"), RETINA, 1, ""), 2)
    yield Row("A folder of 10,000 small PNG files", ours, "Pillow", best(lambda: list(map(with_pillow, paths)), 2))

    table = folder / "set.csv"
    np.savetxt(table, np.column_stack([labels.astype(int), pictures.reshape(len(labels), -1)]), "%d", ",")
    ours = best(lambda: make_deck(afresh(csv=table, crop=20), RETINA, 1, ""), 2)
    theirs = best(lambda: np.loadtxt(table, delimiter=","), 2)
    yield Row("A CSV file of 10,000 pictures of 28 x 28", ours, "NumPy's loadtxt alone", theirs)


def photographs(folder: Path) -> Iterator[Row]:
    ink = np.pad(draw_text("R", (800, 800)), [(1000, 1224), (2000, 1232)])
    path = folder / "photograph.jpg"
    page = np.linspace(240, 170, 4032) * (1 - ink / 300) + np.random.default_rng(1).normal(0, 3, ink.shape)
    Image.fromarray(page.clip(0, 255).astype(np.uint8)).convert("RGB").save(path, quality=90)
    ours = best(lambda: light_of_file(path, None, RETINA))
    yield Row("One 12-megapixel JPEG photograph", ours, "Pillow", best(lambda: with_pillow(path)))


if __name__ == "__main__":
    main(measure)
