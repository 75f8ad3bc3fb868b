import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

from mark1.core.input_reading import Framing, PictureReading
from mark1.errors import InputError
from mark1.experiments.classifying import light_of_file
from mark1.stimuli import StimulusSet, draw_text, make_deck
from mark1.stimuli.photos.blobs import hysteresis

RETINA = (20, 20)
FIGURE = draw_text("R", (120, 120))
BLACK = np.zeros_like(FIGURE)


def seen(folder, picture, name="picture.png", framing=None, **options):
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    image.save(folder / name, **options)
    return read(folder / name, framing)


def read(path, framing=None, shape=RETINA):
    """`framing` is that of pages, or a set whose reading is to be used."""
    if isinstance(framing, StimulusSet):
        return light_of_file(path, make_deck(framing).reading, shape)[0]
    return light_of_file(path, PictureReading(page=framing or Framing()), shape)[0]


def unlike(first, second):
    """Cells that are clearly lit in one and dark in the other."""
    return np.count_nonzero(abs(first.astype(int) - second) > 110)


FORMS = {
    "black on white.png": ~FIGURE,
    "black on clear.png": np.dstack([BLACK, BLACK, BLACK, FIGURE]),
    "white on clear.png": np.dstack([~BLACK, FIGURE]),
    "faint on clear.png": np.dstack([BLACK, FIGURE // 3]),
    "clear edge.png": np.pad(np.dstack([~FIGURE, ~BLACK]), [(3,), (3,), (0,)]),
    "16 bits.png": ~FIGURE * np.uint16(257),
    "12 bits.tif": FIGURE * np.uint16(16),
    "float.tiff": FIGURE / np.float32(255),
    "palette.gif": Image.fromarray(~FIGURE).quantize(16),
    "one bit.pbm": FIGURE < 128,
    "blue on yellow.bmp": np.dstack([~FIGURE, ~FIGURE, FIGURE]),
    "lossy.JPG": ~FIGURE,
    "cmyk.jpeg": Image.fromarray(~FIGURE).convert("CMYK"),
    "lossy.webp": ~FIGURE,
    "in a corner.png": np.pad(FIGURE, [(0, 900), (2000, 0)]),
}


@pytest.mark.parametrize("name", FORMS)
def test_one_figure_however_it_is_saved(tmp_path, name):
    expected = seen(tmp_path, FIGURE)
    assert unlike(expected, draw_text("R", RETINA, size=0.9)) < 12 < np.count_nonzero(expected > 127)
    assert unlike(seen(tmp_path, FORMS[name], name), expected) == 0


def test_heic(tmp_path):
    pillow_heif.from_pillow(Image.fromarray(~FIGURE).convert("RGB")).save(tmp_path / "IMG_1.HEIC")
    assert unlike(read(tmp_path / "IMG_1.HEIC"), seen(tmp_path, FIGURE)) == 0


@pytest.mark.parametrize("name", ["turned.jpg", "turned.tif", "turned.png"])
@pytest.mark.parametrize("orientation, stored", [(2, np.fliplr(FIGURE)), (6, np.rot90(FIGURE)), (5, FIGURE.T)])
def test_exif_orientation(tmp_path, name, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert unlike(seen(tmp_path, np.pad(stored, [(0, 30), (0, 0)]), name, exif=exif), seen(tmp_path, FIGURE)) == 0


Y, X = np.mgrid[-1:1:600j, -1:1:800j]
LIGHTING = {
    "slope": 0.7 + 0.25 * X,
    "pool": 0.5 + 0.5 * np.exp(-2 * (X * X + Y * Y)),
    "shadow": np.where(X + Y > 0.7, 0.45, 1),
    "desk": np.where(np.maximum(abs(X + Y / 10), abs(Y - X / 10)) < 0.8, 0.9 + X / 10, 0.3),
    "ruled": np.where(np.arange(600)[:, None] % 50 < 2, 0.7, 0.9) + X / 10,
    "speck": np.where(np.hypot(X - 0.8, Y - 0.8) < 0.012, 0.2, 0.9) + X / 10,
}


@pytest.mark.parametrize("lighting", LIGHTING)
def test_a_small_figure_on_an_unevenly_lit_page(tmp_path, lighting):
    ink = np.pad(FIGURE, [(150, 330), (200, 480)])
    page = LIGHTING[lighting] * (235 - 0.75 * ink) + np.random.default_rng(1).normal(0, 3, ink.shape)
    assert unlike(seen(tmp_path, page.clip(0, 255).astype(np.uint8), "page.jpg"), seen(tmp_path, FIGURE)) <= 6


@pytest.mark.parametrize("character", "ABQ84")
@pytest.mark.parametrize("dark", [True, False])
def test_the_inside_of_a_bold_letter_is_not_taken_for_the_figure(tmp_path, character, dark):
    ink = draw_text(character, (80, 80), "bold", 0.8)
    page = np.linspace(1, 0.55, 80) * (240 - 0.65 * ink if dark else 40 + 0.8 * ink)
    assert unlike(seen(tmp_path, page.astype(np.uint8), "page.jpg"), seen(tmp_path, ink)) <= 6


@pytest.mark.parametrize("character", "E7O")
@pytest.mark.parametrize(("degrees", "desk_pixels"), [(0, 120), (8, 120), (40, 120), (10, 0)])
def test_a_bold_figure_on_a_card_is_not_taken_for_a_hole_in_it(tmp_path, character, degrees, desk_pixels):
    ink = np.pad(draw_text(character, (400, 400), size=0.65), desk_pixels)
    card = np.pad(np.ones((400, 400)), desk_pixels)
    photo = Image.fromarray((50 + 185 * card - 0.8 * ink).astype(np.uint8)).rotate(degrees, fillcolor=50)
    assert unlike(seen(tmp_path, photo, "card.jpg"), seen(tmp_path, Image.fromarray(ink).rotate(degrees))) <= 6


@pytest.mark.parametrize("hole", [50, 80])
def test_a_light_frame_is_not_taken_for_a_card(tmp_path, hole):
    frame = np.pad(np.pad(np.zeros((hole, hole), np.uint8), (100 - hole) // 2, constant_values=255), 20)
    assert unlike(seen(tmp_path, frame), seen(tmp_path, ~frame)) == 0


def drawn(figure):
    page = Image.new("L", X.shape[::-1])
    pen = ImageDraw.Draw(page)
    if figure == "solid":
        pen.polygon([(400, 180), (520, 400), (290, 380)], fill=255)
    else:
        pen.ellipse((280, 180, 520, 420), outline=255, width={"pen": 2, "marker": 18}[figure])
    return np.asarray(page)


SHADOWS = {
    "across": ndimage.gaussian_filter((abs(X - 0.2 * Y - 0.25) < 0.25) * (Y > -0.1) * 1.0, 5),
    "beside": ndimage.gaussian_filter((X < -0.5) * (Y > 0.3) * 1.0, 12),
    "pool": ndimage.gaussian_filter((np.hypot(X - 0.3, Y - 0.2) < 0.3) * 1.0, 20),
}


def photographed(ink, shadow, ground="slope"):
    page = 235 - 0.75 * ink if ground != "board" else 50 + 0.7 * ink
    light = LIGHTING.get(ground, 1) * (1 - 0.5 * SHADOWS[shadow])
    return (light * page + np.random.default_rng(1).normal(0, 3, ink.shape)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("ground", ["slope", "desk", "board"])
@pytest.mark.parametrize("shadow", SHADOWS)
@pytest.mark.parametrize("figure", ["pen", "marker", "solid"])
def test_a_shadow_neither_hides_ink_nor_passes_for_it(tmp_path, figure, shadow, ground):
    shaded = seen(tmp_path, photographed(drawn(figure), shadow, ground), "page.jpg") > 127
    clean = seen(tmp_path, drawn(figure)) > 127
    assert clean.sum() > 50
    for first, second in (shaded, clean), (clean, shaded):
        assert not (first & ~ndimage.binary_dilation(second, np.ones((3, 3)))).any()


def test_a_blank_page_stays_dark(tmp_path):
    for page in (230 * LIGHTING["slope"]).astype(np.uint8), photographed(np.zeros(X.shape), "beside"):
        assert not seen(tmp_path, page, "page.jpg").any()


@pytest.mark.parametrize("crop", ["figure", "none"])
@pytest.mark.parametrize("dark", [True, False])
def test_the_bars_of_a_screenshot_are_left_out(tmp_path, crop, dark):
    page = Image.fromarray(~drawn("pen") if dark else drawn("pen"))
    clean = seen(tmp_path, page, framing=Framing(crop=crop))
    pen = ImageDraw.Draw(page)
    pen.rectangle((0, 0, 800, 36), fill=60)
    pen.rectangle((0, 37, 50, 600), fill=200)
    pen.text((10, 10), "Untitled   File Edit View", fill=255)
    assert clean.any() and np.array_equal(seen(tmp_path, page, framing=Framing(crop=crop)), clean)


def test_the_top_of_a_tightly_cut_t_is_no_bar(tmp_path):
    ink = np.zeros((100, 100), np.uint8)
    ink[:15] = ink[:, 43:58] = 255
    assert unlike(seen(tmp_path, ~ink), seen(tmp_path, np.pad(ink, 30))) == 0


def test_a_fine_pen_still_lights_the_cells(tmp_path):
    page = Image.new("L", (1000, 1000), 255)
    ImageDraw.Draw(page).ellipse((100, 100, 900, 900), outline=0, width=3)
    assert 50 < np.count_nonzero(seen(tmp_path, page) > 127) < 110


def test_grey_levels_can_be_taken_as_they_are(tmp_path):
    picture = np.random.default_rng(1).integers(0, 256, RETINA, dtype=np.uint8)
    assert np.array_equal(seen(tmp_path, picture, framing=Framing(ink="as_is")), picture)


def test_a_new_picture_is_framed_as_the_lesson_was(tmp_path):
    lesson = StimulusSet(letters="RE")
    assert unlike(seen(tmp_path, FORMS["in a corner.png"], framing=lesson), draw_text("R", RETINA)) <= 3

    pictures = make_deck(StimulusSet(letters="RE", count=4, shift=1), (28, 28), 1, "").light
    np.savez(tmp_path / "set.npz", pictures, [0, 1, 0, 1])
    framing = StimulusSet(npz=tmp_path / "set.npz", crop=20)
    assert np.array_equal(seen(tmp_path, pictures[0], framing=framing), pictures[0, 4:24, 4:24])

    marks = make_deck(StimulusSet(sides="left, right", count=20), RETINA, 1, "")
    np.savez(tmp_path / "marks.npz", marks.light, marks.labels)
    for lesson in StimulusSet(sides="left, right"), StimulusSet(npz=tmp_path / "marks.npz"):
        assert np.array_equal(seen(tmp_path, ~marks.light[0].repeat(9, 0).repeat(9, 1), framing=lesson), marks.light[0])


@pytest.fixture
def folder(tmp_path):
    for name, x in ("left", 10), ("ri\u0301ght", 130):
        (tmp_path / name / "more").mkdir(parents=True)
        for file, y in ("a.PNG", 20), ("more/b.jpg", 110):
            page = Image.new("L", (200, 200), 255)
            page.paste(0, (x, y, x + 50, y + 50))
            page.save(tmp_path / name / file)
    return tmp_path


def test_a_folder_with_strays(folder):
    (folder / "__MACOSX").mkdir()
    for stray in ".DS_Store", "notes.txt", "left/Thumbs.db", "left/._a.PNG", "__MACOSX/a.png":
        (folder / stray).write_text("stray")
    spec = StimulusSet(folder=folder)
    deck = make_deck(spec, RETINA, 1, "")
    assert (deck.labels.tolist(), deck.passed_over) == (["left", "ríght"] * 2, 5)
    assert np.array_equal(deck.light[2], read(folder / "left/more/b.jpg", spec))
    assert unlike(deck.light[0], deck.light[1]) == 0


def test_place_is_kept_when_cropping_is_off(folder):
    light = make_deck(StimulusSet(folder=folder, crop="none"), RETINA, 1, "").light > 127
    assert light[::2, :, :10].sum() == light[1::2, :, 10:].sum() == light.sum() / 2 == 50


def png_of_size(side):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)) + chunk(b"IDAT")


def encoded(kind):
    file = io.BytesIO()
    Image.fromarray(FIGURE[::4, ::4]).save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize(
    "content, message",
    [
        (b"", "not a PNG"),
        (encoded("PNG")[:-60], "cannot read the picture"),
        (png_of_size(12_000), "the picture passes the limit"),
        (png_of_size(100_000), "the picture passes the limit"),
    ],
)
def test_an_unreadable_picture_is_named(folder, content, message):
    make_deck(StimulusSet(folder=folder), RETINA, 1, "")
    (folder / "left/a.PNG").write_bytes(content)
    with pytest.raises(InputError, match=f"a.PNG: {message}"):
        make_deck(StimulusSet(folder=folder), RETINA, 1, "")


def test_a_bad_folder_is_named(folder):
    (folder / "empty").mkdir()
    for path, message in (
        ("", "empty: this class has no"),
        ("lfet", "did you mean 'left'"),
        ("left/more", "no subfolder"),
    ):
        with pytest.raises(InputError, match=message):
            make_deck(StimulusSet(folder=folder / path), RETINA, 1, "")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(["PNG", "JPEG", "GIF", "TIFF", "PPM", "WEBP"]), st.integers(0, 400), st.binary(max_size=2))
def test_a_damaged_picture_gives_light_or_a_clear_error(tmp_path_factory, kind, place, patch):
    path = tmp_path_factory.getbasetemp() / "damaged.png"
    content = encoded(kind)
    path.write_bytes(content[:place] + patch + content[place + 2 :])
    try:
        assert read(path).shape == RETINA
    except InputError as error:
        assert error.file == path


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.tuples(*[st.sampled_from([1, 2, 3, 16, 17, 64, 300, 3000])] * 2).filter(lambda size: min(size) < 3000),
    st.integers(0, 10**6),
    st.sampled_from(["figure", "none", 1]),
    st.sampled_from(["auto", "dark", "light"]),
    st.sampled_from([RETINA, (1, 2)]),
)
def test_any_picture_gives_light(tmp_path_factory, size, seed, crop, ink, shape):
    path = tmp_path_factory.getbasetemp() / "any.pgm"
    rng = np.random.default_rng(seed)
    patches = rng.choice(rng.integers(0, 256, rng.integers(1, 6), np.uint8), rng.integers(1, 30, 2))
    Image.fromarray(patches).resize(size, int(rng.choice([0, 2]))).save(path)
    assert read(path, Framing(crop=crop, ink=ink, centre="mass"), shape).shape == shape


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(0, 10**6))
def test_blobs_are_those_that_scipy_finds(seed):
    rng = np.random.default_rng(seed)
    ink, evidence = rng.integers(0, 256, (2, *rng.integers(1, 30, 2)), np.uint8)
    numbers, _ = ndimage.label(ink > 170, np.ones((3, 3)))
    expected = np.isin(numbers, numbers[evidence >= 220]) & (numbers > 0)
    assert np.array_equal(hysteresis(ink, 170, evidence, 220), expected)


def test_a_long_flat_row_is_refused():
    with pytest.raises(InputError, match="a row of 48 values is not a square picture"):
        make_deck(StimulusSet(numbers={"a": [[1] * 48]}), RETINA, 1, "")


@pytest.mark.parametrize("name", ["picture.png", "picture.jpg", "picture.webp"])
def test_an_unreadable_exif_block_does_not_spoil_the_picture(tmp_path, name):
    damaged = seen(tmp_path, FIGURE, name, exif=b"Exif\0\0not a TIFF header", dpi=(72, 72))
    assert np.array_equal(damaged, seen(tmp_path, FIGURE, name))


def test_a_mistyped_exif_tag_does_not_spoil_a_turned_photograph(tmp_path):
    orientation = struct.pack("<HHIHH", 0x0112, 3, 1, 6, 0)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 3, b"72\0\0")
    exif = b"Exif\0\0II*\0\x08\0\0\0\x02\0" + orientation + resolution_as_text + bytes(4)
    assert unlike(seen(tmp_path, np.rot90(FIGURE), "turned.jpg", exif=exif), seen(tmp_path, FIGURE)) == 0


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_righted_as_pillow_rights_it(tmp_path, orientation):
    exif = Image.Exif()
    picture = np.random.default_rng(1).integers(0, 256, RETINA, dtype=np.uint8)
    exif[0x0112] = orientation
    light = seen(tmp_path, picture, framing=Framing(ink="as_is"), exif=exif)
    assert np.array_equal(light, ImageOps.exif_transpose(Image.open(tmp_path / "picture.png")))


@pytest.mark.parametrize(
    "levels, expected",
    [
        (np.uint16([250, 4000, 4096, 60000]), [1, 16, 16, 233]),
        (np.uint16([250, 2000, 4095]), [16, 125, 255]),
        (np.float32([0.11, 0.55, 1.1]), [25, 128, 255]),
    ],
)
def test_deep_pictures_share_one_scale(tmp_path, levels, expected):
    for place, level in enumerate(levels):
        (tmp_path / str(place)).mkdir()
        Image.fromarray(np.full((32, 32), level)).save(tmp_path / f"{place}/flat.tif")
    deck = make_deck(StimulusSet(folder=tmp_path, ink="as_is"))
    assert deck.light[:, 10, 10].tolist() == pytest.approx(expected, abs=1)
    assert np.array_equal(light_of_file(tmp_path / "0/flat.tif", deck.reading, RETINA)[0], deck.light[0])


def test_a_float_picture_that_peaks_above_1_is_not_blank(tmp_path):
    assert unlike(seen(tmp_path, FIGURE * np.float32(1.1 / 255), "float.tif"), seen(tmp_path, FIGURE)) == 0


def test_16_bits_with_white_at_zero_is_no_negative(tmp_path):
    path = tmp_path / "deep.tif"
    picture = np.tile(np.arange(20, dtype=np.uint16) * 10, (20, 1))
    Image.fromarray(65535 - picture * 257).save(path)
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    path.write_bytes(path.read_bytes().replace(black_is_zero, white_is_zero))
    assert np.array_equal(read(path, Framing(ink="as_is")), picture)


@pytest.mark.parametrize("character", "21")
@pytest.mark.parametrize("spots", [[(20, 200, 60, 240), (20, 500, 60, 540)], [(-90, 620, 90, 720)]])
def test_punched_holes_and_a_thumb_are_not_part_of_the_figure(tmp_path, character, spots):
    clean = Image.fromarray(~np.pad(draw_text(character, (300, 300), size=0.7), [(250, 250), (150, 150)]))
    marked = clean.copy()
    for box in spots:
        ImageDraw.Draw(marked).ellipse(box, 0)
    assert unlike(seen(tmp_path, marked), seen(tmp_path, clean)) <= 2


def test_dots_in_the_margin_belong_to_a_figure_of_dots(tmp_path):
    page = Image.new("L", (400, 400), 255)
    for left in 10, 180, 350:
        ImageDraw.Draw(page).ellipse((left, left, left + 40, left + 40), 0)
    assert ndimage.label(seen(tmp_path, page) > 127)[1] == 3


@pytest.mark.parametrize("is_turned", [False, True])
def test_a_fax_with_tall_pixels_keeps_its_proportions(tmp_path, is_turned):
    page = Image.fromarray(255 - draw_text("R", (400, 400), size=0.6))
    stored = page.rotate(90) if is_turned else page
    tags = {0x0112: 6} if is_turned else {}
    fax = seen(tmp_path, stored.resize((400, 192)), "fax.tif", dpi=(204, 98), tiffinfo=tags)
    assert unlike(fax, seen(tmp_path, page)) <= 2


def test_a_tiff_may_have_a_thumbnail_but_not_a_second_page(tmp_path):
    page = Image.fromarray(FIGURE)
    with_thumbnail = seen(tmp_path, page, "a.tif", save_all=True, append_images=[page.resize((30, 30))])
    assert unlike(with_thumbnail, seen(tmp_path, page)) == 0
    with pytest.raises(InputError, match=r"b\.tif: this file has several pages"):
        seen(tmp_path, page, "b.tif", save_all=True, append_images=[page])


@pytest.mark.parametrize("side", [150, 260])
def test_a_small_note_on_a_dark_desk_is_a_sheet(tmp_path, side):
    ink = draw_text("3", (side, side), size=0.6)
    photo = np.full((600, 800), 50, np.uint8)
    photo[200 : 200 + side, 300 : 300 + side] = 235 - 0.8 * ink
    assert unlike(seen(tmp_path, photo, "note.jpg"), seen(tmp_path, ink)) <= 6
