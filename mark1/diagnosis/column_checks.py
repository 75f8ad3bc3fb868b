"""The columns of a table that the reading leaves out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from mark1.core.input_reading import Columns
from mark1.diagnosis.case import GAP, Case, Remedy, Suspicion
from mark1.files.csv_text import read_table
from mark1.stimuli.readers.table_cells import Grid, read_grid
from mark1.stimuli.readers.table_file import MAX_TABLE_BYTES
from mark1.wording import percent

_MAX_TRIED_ALONE = 5  # columns
_CODING = (
    "Text is never an input. To use it, give each of its values a column of 0 and 1,"
    " or save them as plain numbers if they are amounts, such as durations."
)


def unused_numbers(case: Case) -> Suspicion | None:
    """Columns of numbers are blamed only if the machine does better with them."""
    table = _table_with_unused_columns(case)
    if not (table and case.is_table):
        return None
    columns, grid = table
    numbers = tuple(place for place in columns.unused if not np.isnan(grid.values[:, place]).any())
    if not numbers:
        return None
    if case.spec.columns:
        evidence = f"Not used, as `columns` leaves it out: {columns.listed(numbers)}."
    else:
        evidence = f"Not used, as it looks like row numbers, identifiers or dates: {columns.listed(numbers)}."
    evidence += " List it in `columns` if it is a measurement. Leave it out if it only numbers the rows, since in a"
    evidence += " table that is sorted by class it gives the labels away."
    return Suspicion("a column of numbers that is left out", evidence, _ways_to_add(case, columns, numbers))


def _ways_to_add(case: Case, columns: Columns, numbers: tuple[int, ...]) -> Iterator[Remedy]:
    """Each column alone, and then all of them together."""
    choices: list[tuple[int, ...]] = [(place,) for place in numbers[:_MAX_TRIED_ALONE]]
    if len(numbers) > 1:
        choices.append(numbers)
    for added in choices:
        inputs = sorted(columns.inputs + added)
        remedy = case.camera(columns=",".join(_reference(columns, place) for place in inputs))
        if len(inputs) > case.learner.config.photocells.cells:
            rows = case.setting("photocells.rows")
            remedy |= case.machine({"photocells.columns": ceil(len(inputs) / rows)})
        yield remedy


def _reference(columns: Columns, place: int) -> str:
    """A column as `columns` takes it: by its heading if that is a plain word, or else by its number."""
    heading = columns.headings[place]
    return heading if heading.isascii() and heading.isidentifier() else f"column {place + 1}"


def telling_text(case: Case) -> Suspicion | None:
    """A column of text that tells the classes apart better than the machine does."""
    scores = _text_scores(case)
    if not _is_telling(case, scores):
        return None
    name = max(scores, key=scores.__getitem__)
    evidence = f"The column {name} is not used, yet it alone predicts the class of {percent(scores[name])} "
    evidence += f"of the lesson's {case.noun}s. {_CODING}"
    return Suspicion("a column of text that is left out", evidence, [], sure=True)


def other_text(case: Case) -> Suspicion | None:
    """Text that says little alone may still matter together with other columns."""
    scores = _text_scores(case)
    if not scores or _is_telling(case, scores):
        return None
    evidence = f"Not used, and it may or may not matter: {', '.join(scores)}. {_CODING}"
    evidence += " If one of them holds the classes, give it as `label_column`."
    return Suspicion("text that is left out", evidence, [], sure=True)


def _is_telling(case: Case, scores: dict[str, float]) -> bool:
    largest_class = max(Counter(case.deck.label_names.tolist()).values()) / len(case.deck)
    return max(scores.values(), default=0) >= max(case.accuracy, largest_class + GAP)


def _text_scores(case: Case) -> dict[str, float]:
    """For each unused column of text, by its name, the share of the lesson's labels that it predicts."""
    table = _table_with_unused_columns(case)
    if not table:
        return {}
    columns, grid = table
    rows, firsts = np.unique(case.deck.places, return_index=True)
    labels = case.deck.label_names[firsts].tolist()
    scores = {}
    for place in columns.unused:
        if np.isnan(grid.values[:, place]).mean() >= 0.5:
            cells = grid.text(place)
            scores[columns.name(place)] = _predicted_share([cells[row] for row in rows], labels)
    return scores


def _predicted_share(cells: Sequence[str], labels: Sequence[str]) -> float:
    """Each row gets the commonest label of the other rows with its text, so a column of names predicts nothing."""
    groups: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for cell, label in zip(cells, labels, strict=True):
        groups[cell][label] += 1
    right = 0
    for counts in groups.values():
        first, second, *_ = [*sorted(counts.values(), reverse=True), 0]
        if first - 1 > second:
            right += first
    return right / len(labels)


def _table_with_unused_columns(case: Case) -> tuple[Columns, Grid] | None:
    columns = getattr(case.deck.reading, "columns", None)
    if not (columns and columns.unused and case.spec.csv):
        return None
    grid = read_grid(read_table(case.spec.csv, MAX_TABLE_BYTES), columns.headed, columns)
    if grid.values.shape[1] != len(columns.headings):  # the reading came from an earlier lesson's table
        return None
    return columns, grid
