"""Finding the chalk on a blackboard, where the board itself was taken for a dark figure on a light wall."""

import numpy as np

from mark1.stimuli.photos.blobs import ACROSS, large_blobs
from mark1.stimuli.photos.outlines import bar_of
from mark1.stimuli.photos.page import Figure, figure_on

_MIN_BOARD_FILL = 0.85  # the share of its box that is dark; a disc has 0.79
_FRAME = 0.06  # of a board's side
_MIN_BOARD_SIDE = 100  # pixels
_MIN_CHALK_SPAN = 0.15  # of a board's side; anything smaller may be a gleam
_MAX_CHALK_FILL = 0.7  # of its rectangle; a hole or the pip of a die is more solid


def chalk_on_board(picture: np.ndarray, figure: Figure) -> Figure | None:
    """The light strokes within a figure, if that is a solid dark rectangle and has any."""
    if figure.place is None or not figure.dark or np.mean(figure.ink > 127) < _MIN_BOARD_FILL:
        return None
    board = picture[figure.place]
    if min(board.shape) < _MIN_BOARD_SIDE:
        return None
    down, across = (round(_FRAME * side) for side in board.shape)
    chalk = figure_on(np.ascontiguousarray(board[down:-down, across:-across]), "auto", cropped=True)
    if not chalk.found or chalk.dark or not _MIN_CHALK_SPAN <= chalk.span < ACROSS:
        return None
    if all(bar_of(blob).fill > _MAX_CHALK_FILL for blob in large_blobs(chalk.ink)):
        return None
    return Figure(chalk.ink, found=True, span=chalk.span, dark=False)
