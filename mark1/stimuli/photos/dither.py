"""Turning the dots of a dithered black-and-white scan back into the greys that they stand for."""

import numpy as np

_TILE = 20  # pixels on a side; paper that is 1% grey has four dots in a tile
_MIN_DOTTED_SHARE = 0.5  # of the tiles; fine drawn lines cross far fewer
_MIN_SIDE = 100  # pixels; in a smaller picture, single pixels may be the figure
_BLUR = 2  # pixels


def without_dither(picture: np.ndarray) -> np.ndarray:
    """The picture blurred if it is dithered, and otherwise as it is."""
    if min(picture.shape) < _MIN_SIDE or not _is_dithered(picture):
        return picture
    from PIL import Image, ImageFilter

    return np.array(Image.fromarray(picture).filter(ImageFilter.GaussianBlur(_BLUR)))


def _is_dithered(picture: np.ndarray) -> bool:
    """Whether it has only black and white, and most of it is sprinkled with pixels unlike all four neighbours."""
    sample = picture[::7, ::7]
    if ((sample > 0) & (sample < 255)).any():
        return False
    middle = picture[1:-1, 1:-1]
    is_dot = (middle != picture[:-2, 1:-1]) & (middle != picture[2:, 1:-1])
    is_dot &= (middle != picture[1:-1, :-2]) & (middle != picture[1:-1, 2:])
    rows, columns = (side // _TILE for side in is_dot.shape)
    tiles = is_dot[: rows * _TILE, : columns * _TILE].reshape(rows, _TILE, columns, _TILE)
    return bool(tiles.any(axis=1).any(axis=2).mean() > _MIN_DOTTED_SHARE)
