"""Omniglot's pen strokes (Lake, Salakhutdinov and Tenenbaum, 2015), read from their zip file."""

import zipfile
from collections import defaultdict
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image, ImageDraw

Drawing = list[np.ndarray]  # a (points, 2) array of x and y for each stroke, with y downward

PAGE_SIDE = 140  # pixels; the pen's coordinates run to about 105


def read_alphabets(path: Path) -> dict[str, dict[str, list[Drawing]]]:
    """The drawings of each character of each alphabet, in the order of their names."""
    alphabets: dict = defaultdict(lambda: defaultdict(list))
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if name.endswith(".txt") and not name.startswith("__MACOSX"):
                alphabet, character = PurePosixPath(name).parts[-3:-1]
                alphabets[alphabet][character].append(_strokes(archive.read(name).decode()))
    return alphabets


def _strokes(text: str) -> Drawing:
    strokes = [part.split() for part in text.replace("START", "").split("BREAK")]
    return [np.loadtxt(lines, delimiter=",", ndmin=2)[:, :2] * (1, -1) for lines in strokes if lines]


def write_pages(characters: dict[str, list[Drawing]], folder: Path) -> None:
    """Each drawing as black ink on a white page, in a subfolder for its character."""
    for character, drawings in characters.items():
        (folder / character).mkdir(parents=True)
        for number, drawing in enumerate(drawings):
            page = Image.new("L", (PAGE_SIDE, PAGE_SIDE), 255)
            for stroke in drawing:
                points = np.vstack([stroke, stroke[-1:]]) + 15
                ImageDraw.Draw(page).line(points.ravel().tolist(), fill=0, width=3, joint="curve")
            page.save(folder / character / f"{number:02}.png")
