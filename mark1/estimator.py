"""`Machine` as a scikit-learn classifier."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import prod
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from mark1.core.camera_frames import Frames
from mark1.core.input_reading import Lens, PictureReading, Reading, Scale, TableReading, log
from mark1.core.labels import Label
from mark1.core.learner import OtherLearnerError, Readout
from mark1.errors import InputError, quoted
from mark1.experiments import own_data_defaults
from mark1.hardware.machine import Machine
from mark1.settings.document import plain_key
from mark1.stimuli.deck import cards_of_records, photograph_cards
from mark1.stimuli.readers.given_arrays import columns_headed
from mark1.stimuli.records import Records
from mark1.stimuli.scaling import measurements
from mark1.stimuli.scaling.fitting import Hints, ReadAs, are_pictures
from mark1.stimuli.scaling.pixels import sample_of

_RETINA = 20, 20


class Mark1Classifier(ClassifierMixin, BaseEstimator):
    """A Mark I Perceptron for pipelines, `cross_val_score` and `GridSearchCV`.

    `fit` decides how X is read, and keeps that as `reading_`. Rows are pictures if `shape` gives their (height, width),
    or if they are seen to be square pictures. Otherwise they are measurements, each scaled by its own column.
    `read_as` can say which: "pictures" or "table".

    With `config="auto"` the machine is chosen to suit the data. Any other `config`, `overrides` and `seed` are those of
    `Machine`, and `passes` and `shuffle` those of `Machine.train`. `random_state`, if given, takes the place of `seed`.
    Where the lamps show no class, the answer is the nearest one.

    The trained machine is `machine_`. `n_iter_` is the number of passes that the last training made, `stop_reason_`
    says why it ended, `converged_` whether its last pass needed no correction, and `curve_` has a row for each pass.
    """

    n_iter_: int

    def __init__(
        self,
        config: str | Path | Mapping[str, Any] = "auto",
        *,
        overrides: Mapping[str, Any] | None = None,
        passes: int | None = None,
        shuffle: bool = True,
        seed: int = 1,
        random_state: int | np.random.RandomState | None = None,
        shape: tuple[int, int] | None = None,
        read_as: ReadAs = "auto",
    ) -> None:
        self.config = config
        self.overrides = overrides
        self.passes = passes
        self.shuffle = shuffle
        self.seed = seed
        self.random_state = random_state
        self.shape = shape
        self.read_as = read_as

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_iter_")

    def fit(self, X: Any, y: Any) -> Self:
        if self.__sklearn_is_fitted__():
            del self.n_iter_  # so that a fit which fails leaves no half-made machine in use
        self._warned: set[str] = set()
        self._check_table(X, is_first=True)
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        frames = self._start(X, np.unique(y))
        usual_passes = own_data_defaults.passes_for(len(X)) if self._is_auto() else 10
        return self._train(frames, y, usual_passes if self.passes is None else self.passes)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Make one more pass, over these rows. The first call needs all the `classes`, and decides how X is read.

        Each kind of warning about the rows is given once, until the next `fit`.
        """
        is_first = not self.__sklearn_is_fitted__()
        if is_first:
            self._warned = set()
        with _warning_once(self._warned):
            return self._make_a_pass(X, y, classes, is_first)

    def _make_a_pass(self, X: Any, y: Any, classes: Any, is_first: bool) -> Self:
        self._check_table(X, is_first)
        X, y = validate_data(self, X, y, reset=is_first)
        check_classification_targets(y)
        if not is_first:
            if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
                raise InputError("these are not the classes of the first call", key="classes")
            return self._train(self._frames(X), y, 1)
        if classes is None:
            raise InputError("the first call of partial_fit needs all the classes", key="classes")
        if len(X) < 2 or not np.ptp(X.astype(float), axis=0).any():
            raise InputError("the first call of partial_fit decides how X is scaled, so it needs rows that differ")
        return self._train(self._start(X, np.unique(classes)), y, 1)

    def predict(self, X: Any) -> np.ndarray:
        answers, strengths = self._read(X)
        return self.classes_[np.where(answers >= 0, answers, strengths.argmax(axis=1))]

    def decision_function(self, X: Any) -> np.ndarray:
        """Volts in favour of each class; with two classes, in favour of the second."""
        strengths = self._read(X).strengths
        return (strengths[:, 1] - strengths[:, 0]) / 2 if len(self.classes_) == 2 else strengths

    def _is_auto(self) -> bool:
        return isinstance(self.config, str) and self.config == "auto"

    def _check_table(self, X: Any, is_first: bool) -> None:
        """scikit-learn does not name a column of dates, and does not compare headings that are numbers."""
        headings = list(getattr(X, "columns", ()))
        dtypes = getattr(X, "dtypes", ()) if headings else ()  # a Series has one, and scikit-learn refuses it
        for heading, dtype in zip(headings, dtypes, strict=False):
            if getattr(dtype, "kind", "") in ("m", "M"):
                raise InputError(f"the column {quoted(heading)} holds dates or times; remove it, or make it numbers")
        if is_first:
            self._headings = headings
        is_reordered = headings != self._headings and set(headings) == set(self._headings)
        if is_reordered and not hasattr(self, "feature_names_in_"):
            raise InputError("X has its columns in another order than in `fit`")

    def _start(self, X: np.ndarray, classes: np.ndarray) -> Frames:
        """Decide how X is read, build the machine, and give X as that machine sees it."""
        if len(classes) < 2:
            raise InputError("a machine needs at least two classes to tell apart, and y has one class")
        if self.read_as not in ("auto", "pictures", "table"):
            raise InputError(f"should be 'auto', 'pictures' or 'table', not {self.read_as!r}", key="read_as")
        is_sampled = X.dtype == bool and X.shape[1] == prod(_RETINA)  # a sample then decides all that the rest would
        records = self._records(sample_of(X) if is_sampled else X)
        cards = None
        reading: Reading | None
        if are_pictures(records, Hints(self.read_as)):
            cards = cards_of_records(records, Hints("pictures"), _RETINA, None)
            reading = cards.reading
            if self._is_auto() and self._is_better_as_table(reading):
                cards = None
        if not cards:
            reading = measurements.fit_table(self._records(X))
        assert reading
        config = self._recipe(reading, len(classes)) if self._is_auto() else self.config
        try:
            self.machine_ = Machine(config, self._seed(), self.overrides, classes=range(len(classes)))
        except OtherLearnerError:
            cause = "Mark1Classifier takes only Mark I configs; for a later learner, use `mark1.build`"
            raise InputError(cause, key="config") from None
        self.machine_.classes = [label if isinstance(label, Label) else str(label) for label in classes.tolist()]
        self.machine_.reading = self.reading_ = reading
        self.classes_ = classes
        if not cards or is_sampled:
            return self._frames(X)
        return self.machine_.frames_of_light(photograph_cards(cards, self.machine_.config.photocells.shape, Lens()))

    def _is_better_as_table(self, reading: Any) -> bool:
        """Whether the rows were only guessed to be pictures, and have no plain background.

        Such pictures get no A-units, and then do best when each pixel is scaled on its own.
        """
        return self.shape is None and self.read_as == "auto" and reading.page.ink == "as_is"

    def _recipe(self, reading: Reading, classes: int) -> dict[str, Any]:
        if classes > own_data_defaults.MAX_CLASSES:
            raise InputError(f"{classes:,} classes are more than the limit of {own_data_defaults.MAX_CLASSES}")
        parts = {plain_key(key)[:1] for key in self.overrides or ()}
        with_a_units = not parts.isdisjoint({("association",), ("plugboard",)})
        return own_data_defaults.recipe_for(reading, classes, with_a_units).machine

    def _seed(self) -> int:
        if self.random_state is None:
            return self.seed
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _train(self, frames: Frames, y: np.ndarray, passes: int) -> Self:
        if not np.isin(y, self.classes_).all():
            raise InputError(f"y has labels that are not among the classes: {np.setdiff1d(y, self.classes_)[:5]}")
        labels = np.array(self.machine_.classes)[np.searchsorted(self.classes_, y)]
        training = self.machine_.train(frames, labels, passes, self.shuffle)
        self.n_iter_ = round(training.passes)
        self.stop_reason_ = training.reason
        self.converged_ = bool(training.curve) and not training.curve[-1].corrections
        self.curve_ = training.rows()
        return self

    def _read(self, X: Any) -> Readout:
        check_is_fitted(self)
        self._check_table(X, is_first=False)
        return self.machine_.read(self._frames(validate_data(self, X, reset=False)))

    def _records(self, X: np.ndarray) -> Records:
        if self.shape is not None and self.read_as != "table":
            if np.shape(self.shape) != (2,) or min(self.shape) < 1 or prod(self.shape) != X.shape[1]:
                cause = f"should be a height and a width whose product is X's {X.shape[1]} columns"
                raise InputError(cause, key="shape")
            X = X.reshape(-1, *self.shape)
        columns = columns_headed(getattr(self, "feature_names_in_", ()))
        return Records(X.astype(np.uint8) if X.dtype == bool else X, np.empty(0), "X", columns)

    def _frames(self, X: np.ndarray) -> Frames:
        retina = self.machine_.config.photocells.shape
        if isinstance(self.reading_, TableReading):
            return self.machine_.frames_of_light(measurements.bars(self.reading_, self._records(X), retina))
        if X.dtype == bool and _is_read_as_it_stands(self.reading_, retina):
            return self.machine_.frames(X.reshape(-1, *retina))
        cards = cards_of_records(self._records(X), Hints(), retina, self.reading_)
        return self.machine_.frames_of_light(photograph_cards(cards, retina, Lens()))


def _is_read_as_it_stands(reading: Reading, retina: tuple[int, int]) -> bool:
    """Whether a picture of booleans needs no converting, which would take longer than the training."""
    return isinstance(reading, PictureReading) and (reading.size, reading.scale) == (retina, Scale(black=0, white=1))


@contextmanager
def _warning_once(given: set[str]) -> Iterator[None]:
    """Drop this thread's warnings whose wording, without its figures, is in `given`. New ones are added to it."""
    thread = threading.get_ident()

    def is_wanted(record: logging.LogRecord) -> bool:
        if record.thread != thread:
            return True
        is_new = record.msg not in given
        given.add(record.msg)
        return is_new

    log.addFilter(is_wanted)
    try:
        yield
    finally:
        log.removeFilter(is_wanted)
