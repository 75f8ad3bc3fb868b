"""Selecting a set's pictures from its source, by its classes, its part of a split, and its count."""

import numpy as np

from mark1.compute import rng
from mark1.compute.resampling import fit
from mark1.core.camera_frames import fingerprints_of
from mark1.core.input_reading import log
from mark1.errors import InputError, nearest, quoted
from mark1.stimuli.cards import Cards, by_class, in_turn
from mark1.stimuli.records import Records
from mark1.stimuli.sets import Split, StimulusSet

MIN_TO_SPLIT = 4  # different examples of each class, for an exam to be worth having

_COPY_CORRELATION = 0.99  # different people's handwriting stays below this, even for a plain 1
_MAX_COMPARED = 5000  # pictures of one class


def chosen(spec: StimulusSet, source: Cards | Records, key: int) -> np.ndarray:
    """The indices in the source of the pictures to show, in order."""
    labels = source.labels
    indices = np.arange(len(labels))
    makes_its_own_choice = "count" in spec.source.asks
    if spec.classes and not makes_its_own_choice:
        for name in spec.classes:
            if name not in labels:
                hint = nearest(name, np.unique(labels).tolist())
                raise InputError(f"no picture has the class {quoted(name)}{hint}", key="classes")
        indices = indices[np.isin(labels, spec.classes)]
    if spec.split:
        contents = source.values if isinstance(source, Records) else source.pictures
        fingerprints = fingerprints_of(contents)
        if spec.folder:
            fingerprints = _with_near_copies_alike(contents, labels, fingerprints)
        indices = indices[_part(spec.split, labels[indices], fingerprints[indices])]
    if not spec.count or makes_its_own_choice:
        return indices
    if spec.source.recorded:
        return indices[np.sort(in_turn(labels[indices])[: spec.count])]
    classes = by_class(labels[indices])
    picks = np.empty(spec.count, np.int64)
    for turn, members in enumerate(classes):
        class_picks = picks[turn :: len(classes)]
        class_picks[:] = _shuffled(members, rng.key(key, turn))[np.arange(len(class_picks)) % len(members)]
    return indices[picks]


def _with_near_copies_alike(pictures: np.ndarray, labels: np.ndarray, fingerprints: np.ndarray) -> np.ndarray:
    """A picture that was saved again, smaller or as a JPEG, takes the fingerprint of the first one like it.

    A class that would then have too few different pictures to split is left as it is.
    """
    fingerprints = fingerprints.copy()
    for members in by_class(labels):
        if len(members) > _MAX_COMPARED:
            continue
        small = fit(pictures[members], 20, 20).reshape(len(members), -1).astype(float)
        small -= small.mean(axis=1, keepdims=True)
        small /= np.linalg.norm(small, axis=1, keepdims=True) + 1e-9
        is_alike = (small @ small.T >= _COPY_CORRELATION) | np.eye(len(members), dtype=bool)
        merged = fingerprints[members]
        for place, first in enumerate(is_alike.argmax(axis=1).tolist()):
            merged[place] = merged[first]
        if len(np.unique(merged)) >= MIN_TO_SPLIT:
            fingerprints[members] = merged
    return fingerprints


def _part(split: Split, labels: np.ndarray, fingerprints: np.ndarray) -> np.ndarray:
    """The indices of one part of a split. Each class is split separately, so other classes have no effect on it.

    Equal pictures go to the same side, or the exam would hold pictures of the lesson.
    """
    in_exam = np.zeros(len(labels), bool)
    for members in by_class(labels):
        name = str(labels[members[0]])
        if len(members) < 2:
            raise InputError(f"the class {quoted(name)} has one picture, which cannot be split", key="split")
        firsts = np.sort(np.unique(fingerprints[members], return_index=True)[1])
        different = _shuffled(fingerprints[members[firsts]], rng.key(split.seed, "split", name))
        cut = min(max(round(split.exam_share * len(different)), 1), len(different) - 1)
        in_exam[members] = np.isin(fingerprints[members], different[:cut])
        if not cut and split.part == "exam":
            log.warning("The pictures of the class %r are all the same, so the exam has none of them.", name)
    if not in_exam.any():
        raise InputError("every class has only copies of one picture, which cannot be split", key="split")
    return np.flatnonzero(in_exam if split.part == "exam" else ~in_exam)


def _shuffled(members: np.ndarray, key: int) -> np.ndarray:
    return members[np.argsort(rng.draws(key, len(members)), kind="stable")] if len(members) > 1 else members
