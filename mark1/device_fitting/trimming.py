"""Cutting a file's runs into ramps, once the readings that would spoil their mean are left out."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from mark1.device_fitting.baseline import baseline_lengths
from mark1.device_fitting.columns import Columns
from mark1.device_fitting.flat_turns import flat_turn_length
from mark1.device_fitting.lab_table import LabTable
from mark1.device_fitting.marked_turns import marked_cuts
from mark1.device_fitting.partial_ends import partial_ends
from mark1.device_fitting.reading_rows import Run, lines_in_words
from mark1.device_fitting.stray_readings import stray_lengths
from mark1.device_fitting.turning_points import Cut, cuts_of
from mark1.device_fitting.unlike_ramps import (
    are_alike_from,
    doubtful_end,
    drift,
    extra_end,
    uneven_lengths,
    unlike_first_run,
    unlike_start,
)
from mark1.wording import first_few

_MAX_LISTED = 3  # stretches of lines in a sentence
_UNPULSED = "the pulse height there is 0"
_STRAY = "a jump parts the readings there from the ramps, as before forming or after a failure"
_UNLIKE = "they are unlike the later cycles, as in forming, wake-up or a start in mid-range"
_PARTIAL = "the readings there are only a small piece of a ramp"
_EXTRA = "the readings there come after the last whole ramp"


class TrimmedRuns:
    """A file's runs and their cuts. `remarks` say what was left out, and what is in doubt."""

    def __init__(self, table: LabTable, columns: Columns, every_run: list[Run], may_be_faint: bool) -> None:
        """`every_run` has the runs of the other files too."""
        runs = columns.runs
        self.runs = runs
        self.remarks: list[str] = []
        self._table = table
        self._may_be_faint = may_be_faint
        if columns.unpulsed:
            self._say_left_out(list(map(lines_in_words, columns.unpulsed)), _UNPULSED)
        others = ([other.siemens for other in every_run if other is not run] for run in runs)
        self._leave_out([stray_lengths(run.siemens, rest) for run, rest in zip(runs, others, strict=True)], _STRAY)
        self._leave_out_baseline()
        self.cuts = self._found_cuts()
        if self._leave_out(list(map(_partial_ends, self.runs, self.cuts)), _PARTIAL):
            self.cuts = self._found_cuts()
        self._leave_out_unlike_starts()
        if self._leave_out([(0, count) for count in self._for_each(extra_end)], _EXTRA):
            self.cuts = self._found_cuts()
        self._remark_on_states()
        self._remark_on_first_run()
        self._remark_on_drift()

    @property
    def _siemens(self) -> list[np.ndarray]:
        return [run.siemens for run in self.runs]

    def _found_cuts(self) -> list[list[Cut]]:
        estimated = cuts_of(self._siemens, self._may_be_faint)
        return [marked_cuts(run) or cuts for run, cuts in zip(self.runs, estimated, strict=True)]

    @property
    def estimated_cuts(self) -> list[list[Cut]]:
        """The cuts of each run that has turns which the file does not mark. The other runs have an empty list."""
        pairs = zip(self.runs, self.cuts, strict=True)
        return [cuts if len(cuts) > 1 and not marked_cuts(run) else [] for run, cuts in pairs]

    def _for_each(self, count: Callable[[np.ndarray, list[Cut]], int]) -> list[int]:
        return list(map(count, self._siemens, self.cuts))

    def _leave_out(self, lengths: list[tuple[int, int]], reason: str) -> bool:
        """`lengths` are the readings to leave out at the start and at the end of each run. True if there are any."""
        places = defaultdict(set)
        for run, (before, after) in zip(self.runs, lengths, strict=True):
            for lines in run.lines[:before], run.lines[len(run.lines) - after :]:
                if len(lines):
                    places[lines_in_words(lines)].add(run.place)
        if not places:
            return False
        where = [f"{stretch} of {self._table.listed(each)}" for stretch, each in places.items()]
        self._say_left_out(where, reason)
        self.runs = [run.without(*ends) for run, ends in zip(self.runs, lengths, strict=True)]
        return True

    def _say_left_out(self, where: list[str], reason: str) -> None:
        self.remarks.append(f"left out {first_few(where, _MAX_LISTED)}, because {reason}.")

    def _leave_out_baseline(self) -> None:
        before, after = baseline_lengths(self._siemens)
        if before:
            self.runs = [run.without(before, after) for run in self.runs]
            self.remarks.append(
                f"left out a flat baseline of {before:,} readings at the start and {after:,} at the end."
            )

    def _leave_out_unlike_starts(self) -> None:
        """If no two later cycles agree, the first may be the good one, so it stays."""
        lengths = []
        doubtful = []
        for run, cuts in zip(self.runs, self.cuts, strict=True):
            count = unlike_start(run.siemens, cuts)
            if count and not are_alike_from(run.siemens, cuts, count):
                doubtful.append(f"{lines_in_words(run.lines[:count])} of {self._table.name(run.place)}")
                count = 0
            lengths.append((count, 0))
        if doubtful:
            doubt = f"the readings at {first_few(doubtful, _MAX_LISTED)} are unlike the later ones, and all are fitted"
            self.remarks.append(f"{doubt}. Delete any that are from forming or a failure, or give more cycles.")
        if self._leave_out(lengths, _UNLIKE):
            self.cuts = self._found_cuts()

    def _remark_on_states(self) -> None:
        estimated = self.estimated_cuts
        flat = flat_turn_length(self._siemens, estimated)
        if flat:
            doubt = f"the turning point is uncertain, because the readings are flat for about {flat:,} pulses there"
            self.remarks.append(f"{doubt}. The counts of states may be out; give each direction its own file.")
        flat = max(self._for_each(doubtful_end), default=0)
        if flat:
            doubt = f"a ramp ends in {flat:,} or more nearly flat readings, and they count as states"
            self.remarks.append(f"{doubt}. Delete any that follow no pulse.")
        uneven = next(filter(None, map(uneven_lengths, self._siemens, estimated)), None)
        if uneven:
            doubt = f"ramps in one direction have from {uneven[0]:,} to {uneven[1]:,} pulses between their turns"
            advice = "If they really had equal numbers, noise has moved the turns; give each direction its own file."
            self.remarks.append(f"{doubt}. {advice}")

    def _remark_on_first_run(self) -> None:
        """Separate runs may be cycles of one cell or different cells, so none is left out."""
        for direction in 1, -1:
            firsts = [
                (run, cut)
                for run, cuts in zip(self.runs, self.cuts, strict=True)
                for cut in [cut for cut in cuts if cut.direction == direction][:1]
            ]
            if unlike_first_run([run.siemens[cut.rows] for run, cut in firsts]):
                run, cut = firsts[0]
                where = f"{lines_in_words(run.lines[cut.rows])} of {self._table.name(run.place)}"
                doubt = f"the ramp at {where} is unlike the next ones, and it is fitted with them"
                self.remarks.append(f"{doubt}. If it is from forming or wake-up, delete it.")
                return

    def _remark_on_drift(self) -> None:
        each_run = [[run.siemens[cut.rows] for cut in cuts] for run, cuts in zip(self.runs, self.cuts, strict=True)]
        drifts = [drift(ramps, is_one_cell=True) for ramps in each_run]
        drifts.append(drift([ramp for ramps in each_run for ramp in ramps], is_one_cell=False))
        ranges = next(filter(None, drifts), None)
        if ranges:
            early, late = (each.in_words() for each in ranges)
            doubt = f"early ramps cover {early}, but late ones cover {late}"
            self.remarks.append(f"{doubt}. The fit is their mean; to fit one stage, give only its cycles.")


def _partial_ends(run: Run, cuts: list[Cut]) -> tuple[int, int]:
    if marked_cuts(run):
        return cuts[0].rows.start, len(run.siemens) - cuts[-1].rows.stop
    return partial_ends(run.siemens, cuts)
