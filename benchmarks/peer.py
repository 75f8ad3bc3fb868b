"""What a user would write with NumPy, SciPy and scikit-learn, and the pictures that both sides are given."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import harness
import numpy as np
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.linear_model import Perceptron

from mark1 import Machine


@cache
def digits(data: Path | None) -> tuple[np.ndarray, np.ndarray]:
    """60,000 grey digits of 28 x 28: MNIST, or without it scikit-learn's own, enlarged and moved about."""
    if data:
        from mark1.stimuli import StimulusSet, make_deck

        files = {"idx": next(data.glob("train-images*")), "labels": next(data.glob("train-labels*"))}
        deck = make_deck(StimulusSet.model_validate(files), (28, 28), 1, "digits")
        return deck.light, deck.labels.astype(int)
    random = np.random.default_rng(1)
    small = load_digits()
    picks = random.integers(len(small.images), size=60_000)
    large = np.kron(small.images * (255 / 16), np.ones((2, 2))).astype(np.uint8)
    pictures = np.zeros((60_000, 28, 28), np.uint8)
    for picture, pick, (top, left) in zip(pictures, picks, random.integers(4, 9, (60_000, 2)), strict=True):
        picture[top : top + 16, left : left + 16] = large[pick]
    return pictures, small.target[picks]


def central(pictures: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(pictures[:, 4:24, 4:24])


def associate(lit: np.ndarray, wiring: np.ndarray, threshold: int, by_csr: bool, to_csr: bool) -> object:
    """`(S @ wiring) >= threshold` in blocks, by float32 BLAS or SciPy CSR, as a dense or CSR float32 matrix."""
    lit = lit.reshape(len(lit), -1)
    units = wiring.shape[1]
    matrix = sparse.csr_array(wiring.T) if by_csr else wiring.astype(np.float32)
    dense = np.empty((0 if to_csr else len(lit), units), np.float32)
    columns, counts = [], [[0]]
    for start in range(0, len(lit), 256):
        block = lit[start : start + 256]
        sums = (matrix @ np.ascontiguousarray(block.T, np.int8)).T if by_csr else block.astype(np.float32) @ matrix
        active = sums >= threshold
        if to_csr:
            found = np.flatnonzero(active)
            ends = np.searchsorted(found, np.arange(len(block) + 1) * units)
            columns.append(found.astype(np.int32) % np.int32(units))
            counts.append(np.diff(ends))
        else:
            dense[start : start + 256] = active
    if not to_csr:
        return dense
    indices = np.concatenate(columns)
    starts = np.cumsum(np.concatenate(counts), dtype=np.int32)
    return sparse.csr_matrix((np.ones(len(indices), np.float32), indices, starts), (len(lit), units))


def fit(passes: int, shuffle: bool = True) -> Callable[[object, np.ndarray], object]:
    return lambda active, labels: Perceptron(tol=None, max_iter=passes, shuffle=shuffle).fit(active, labels)


def fastest(
    machine: Machine, lit: Callable[[], np.ndarray], labels: np.ndarray, learn: Callable[[object, np.ndarray], object]
) -> tuple[str, float]:
    """The quickest of the peer's four routes on this machine's wiring, picked on a tenth of the pictures."""
    wiring = machine.plugboard.matrix(machine.config.photocells.cells)
    threshold = machine.config.association.threshold
    sample = lit()[: max(256, len(labels) // 10)]
    dense_fits = wiring.shape[1] * len(labels) < 3e8

    def route(pictures: np.ndarray, by_csr: bool, to_csr: bool) -> None:
        learn(associate(pictures, wiring, threshold, by_csr, to_csr), labels[: len(pictures)])

    routes = [(by_csr, to_csr) for by_csr in (False, True) for to_csr in (False, True) if to_csr or dense_fits]
    by_csr, to_csr = min(routes, key=lambda each: harness.best(lambda: route(sample, *each), 2))
    name = f"{'CSR' if by_csr else 'BLAS'}, then {'CSR' if to_csr else 'dense'}"
    return name, harness.best(lambda: route(lit(), by_csr, to_csr), 3)
