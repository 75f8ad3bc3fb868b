"""One picture file as grey levels, the right way up."""

import math
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from mark1.errors import InputError
from mark1.files.size_limits import MB, require_file

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PICTURE_BYTES = 200 * MB
MAX_PIXELS = 120_000_000
MAX_SIDE = 65_535

SUFFIXES = {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif"}
SUFFIXES |= {".pbm", ".pgm", ".ppm", ".pnm"}
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP")  # not all of Pillow's: some run other programs
REDUCED_SIDE = 750  # pixels that a reduced picture keeps on its shorter side, at least
_TOO_LARGE = f"the picture passes the limit of {MAX_PIXELS:,} pixels, or {MAX_SIDE:,} a side"
_BUFFER = 8192  # bytes; given a size, `open` does not ask whether the file is a terminal
_ORIENTATION_TAG = 0x0112
_TRANSPOSED = (5, 6, 7, 8)  # orientations
_MIN_PIXEL_ASPECT = 1.1  # a fine fax, at 204 by 196 dots to the inch, is square enough
_MAX_PIXEL_ASPECT = 5  # more is a mistake in the tags
_PHOTOMETRIC_TAG = 0x0106
_WHITE_IS_ZERO = 0
_COLOUR_MODES = ("RGB", "RGBA", "P", "CMYK", "YCbCr")
_MIN_COLOUR_CONTRAST = 40  # levels of chroma; the tint of a lamp or a shadow makes less
_CLEARLY_DARK = 96  # of 255
_MIN_DARK_SHARE = 0.05  # of what is opaque; less may be a detail of a light figure
_FORMATS_TO_CONVERT = {".avif": "AVIF", ".pdf": "PDF"}
_BAND = 256  # rows converted at a time


def read_picture(path: Path, reduced: bool = True, by_colour: bool = False) -> np.ndarray:
    """(h, w) of uint8, or of a wider type if the file has more than 8 bits. If `reduced`, a large one comes smaller.

    With `by_colour`, brightness is ignored, and a pixel is dark as far as its colour differs from the usual one.
    """
    from PIL import Image

    require_file(path, MAX_PICTURE_BYTES)
    try:
        # Given a name, Pillow maps a plain TIFF into memory, and then scrambles one that is turned.
        with warnings.catch_warnings(action="ignore"), path.open("rb", _BUFFER) as file, _opened(file, path) as image:
            if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
                raise InputError(_TOO_LARGE, path)
            if image.format == "TIFF" and _has_second_page(image):
                raise InputError("this file has several pages; save each as a file of its own", path)
            if reduced:
                image.draft("YCbCr" if by_colour else "L", (REDUCED_SIDE, REDUCED_SIDE))
            aspect = _pixel_aspect(image)  # loading a TIFF turns it, and forgets that it did
            image.load()
            picture = _upright(_colour_contrast(image) if by_colour else _grey(image), _orientation(image))
            return picture if aspect == 1 else _with_square_pixels(picture, aspect)
    except (InputError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE, path) from None
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise InputError(f"cannot read the picture: {getattr(error, 'strerror', None) or error}", path) from None


def _has_second_page(image: "Image") -> bool:
    """A much smaller picture after the first is its thumbnail."""
    if not getattr(image, "is_animated", False):
        return False
    first_side = max(image.size)
    image.seek(1)
    is_page = 2 * max(image.size) > first_side + 1
    image.seek(0)
    return is_page


def _pixel_aspect(image: "Image") -> float:
    """The width of an upright pixel over its height. A fax's is about 0.5. Viewers heed this only in a TIFF."""
    if image.format != "TIFF":
        return 1
    across, down = map(float, image.info.get("dpi") or image.info.get("resolution") or (1, 1))
    if not (across > 0 and down > 0 and _MIN_PIXEL_ASPECT < max(across / down, down / across) < _MAX_PIXEL_ASPECT):
        return 1
    return across / down if _orientation(image) in _TRANSPOSED else down / across


def _with_square_pixels(picture: np.ndarray, aspect: float) -> np.ndarray:
    """The side that has more pixels to the inch is shrunk."""
    from PIL import Image

    height, width = picture.shape
    size = math.ceil(width * min(aspect, 1)), math.ceil(height / max(aspect, 1))
    resized = Image.fromarray(picture.astype(np.float32)).resize(size, Image.Resampling.BOX)
    return np.asarray(resized).astype(picture.dtype)


def _orientation(image: "Image") -> int:
    """EXIF's number from 1 to 8. Pillow's `exif_transpose` rewrites every tag, and so fails on any that is mistyped."""
    if not (image.info or image.format == "TIFF"):  # it has no EXIF, and looking costs a tenth of a small file
        return 1
    try:
        orientation = str(image.getexif().get(_ORIENTATION_TAG, 1))
    except Exception:  # the EXIF block is damaged, but the pixels have been read
        return 1
    return int(orientation) if orientation.isdecimal() else 1


def _upright(picture: np.ndarray, orientation: int) -> np.ndarray:
    if orientation in _TRANSPOSED:
        picture = picture.T
    if orientation in (2, 3, 6, 7):
        picture = picture[:, ::-1]
    if orientation in (3, 4, 7, 8):
        picture = picture[::-1]
    return np.ascontiguousarray(picture)


def _opened(file: BinaryIO, path: Path) -> "Image":
    from PIL import Image

    with suppress(Image.UnidentifiedImageError):
        return Image.open(file, formats=_FORMATS)
    format_name = _FORMATS_TO_CONVERT.get(path.suffix.lower())
    if format_name:
        raise InputError(f"{format_name} files cannot be read; convert this one to PNG or JPEG", path)
    if _reads_heic():
        with suppress(Image.UnidentifiedImageError):
            return Image.open(file, formats=["HEIF"])
    elif path.suffix.lower() in (".heic", ".heif"):
        raise InputError("reading HEIC needs pillow-heif, which the `heic` extra installs", path)
    raise InputError("not a PNG, JPEG, GIF, BMP, TIFF, WebP, PNM or HEIC picture, or a damaged one", path)


@cache
def _reads_heic() -> bool:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        return False
    register_heif_opener()
    return True


def _grey(image: "Image") -> np.ndarray:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255
        return _high_bit_depth(image)
    if not image.has_transparency_data:
        levels = bytearray((image if image.mode == "L" else image.convert("L")).tobytes())
        return np.ndarray((image.height, image.width), np.uint8, levels)
    clear = image if image.mode in ("LA", "RGBA") else image.convert("RGBA")
    return _on_paper(clear.convert("L"), clear.getchannel("A"))


def _colour_contrast(image: "Image") -> np.ndarray:
    """A white page with ink wherever the colour is not the ground's. It has none if the colours are all alike."""
    white = np.full((image.height, image.width), 255, np.uint8)
    if image.mode not in _COLOUR_MODES:
        return white
    coded = image if image.mode == "YCbCr" else image.convert("RGB").convert("YCbCr")
    blue, red = (np.asarray(coded.getchannel(name), np.float32) for name in ("Cb", "Cr"))
    distance = np.hypot(blue - np.median(blue[::4, ::4]), red - np.median(red[::4, ::4]))
    if distance.max() < _MIN_COLOUR_CONTRAST:
        return white
    return white - distance.clip(0, 255).astype(np.uint8)


def _high_bit_depth(image: "Image") -> np.ndarray:
    values = np.nan_to_num(np.asarray(image), posinf=0, neginf=0)
    if image.format == "TIFF" and image.tag_v2.get(_PHOTOMETRIC_TAG) == _WHITE_IS_ZERO:  # type: ignore[attr-defined]
        values = white_of_type(values) - values
    clear = image.info.get("transparency")
    if clear is None:
        return values
    from PIL import Image

    grey = Image.fromarray(in_8_bits(values, white_of_type(values)))
    return _on_paper(grey, Image.fromarray(values != clear).convert("L"))


def white_of_type(picture: np.ndarray) -> int:
    """The value of white in a picture of more than 8 bits, as its format defines it."""
    return 1 if picture.dtype.kind == "f" else 65535


def in_8_bits(picture: np.ndarray, white: float) -> np.ndarray:
    grey = np.empty(picture.shape, np.uint8)
    for start in range(0, len(picture), _BAND):
        grey[start : start + _BAND] = np.rint(picture[start : start + _BAND].astype(float).clip(0, white) / white * 255)
    return grey


def _on_paper(grey: "Image", alpha: "Image") -> np.ndarray:
    """Lay a picture on white or black, whichever lets what is drawn show.

    If most of it is opaque, with both dark and light, it is already a page, and is laid on its commoner shade.
    Otherwise clearly dark ink is laid on white, even if a light outline around it has more pixels.
    """
    from PIL import Image

    solid = alpha.point([0] * 128 + [255] * 128)
    counts = grey.histogram(solid if solid.getbbox() else alpha)
    dark, light = sum(counts[:128]), sum(counts[128:])
    own_page = min(dark, light) > 0.01 * (dark + light) and dark + light > 0.75 * grey.width * grey.height
    mostly_light = light > dark
    has_dark_ink = sum(counts[:_CLEARLY_DARK]) > _MIN_DARK_SHARE * (dark + light)
    white_paper = mostly_light if own_page else (has_dark_ink or not mostly_light)
    paper = Image.new("L", grey.size, 255 if white_paper else 0)
    paper.paste(grey, mask=alpha)
    return np.array(paper)
