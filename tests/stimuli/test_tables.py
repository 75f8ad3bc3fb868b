import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits

from mark1.errors import InputError
from mark1.files.csv_text import read_table, write_csv
from mark1.hardware.wiring_list import read_wiring
from mark1.stimuli import StimulusSet, make_deck
from mark1.stimuli.readers.table_cells import read_grid

CLEAN = "label,p1,p2,p3\nno,0,0.2,1\n010,1,0.4,0\n"


def saved(folder, text):
    path = folder / "täble one.CSV"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def read(folder, text, **options):
    return make_deck(StimulusSet(csv=saved(folder, text), **options), (1, 3), 1, "")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.split("\n", 1)[1],
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";").replace(".", ","),
        "no;0;0,2;1\n010;1;0,4;0",
        "My pictures,,,\n\n" + CLEAN.replace("\n", ",\n,,,\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        '"p3","p2","p1","Class"\n"1","0,2","0","no"\n"0","4e-1","1","010"\n',
        ",0,1,2,label\n0,0,0.2,1,no\n1,1,0.4,0,010\n",
        "label,p1,p2,p3,ID\nno,0,0.2,1,900\n010,1,0.4,0,901\n",
        "label,p1,p2,p3,Remarks\nno,0,0.2,1,blurred\n010,1,0.4,0,ok\n",
        "No.,label,p1,p2,p3\n1,no,0,0.2,1\n2,010,1,0.4,0\n",
        ",y,p1,p2,p3\n0,no,0,0.2,1\n1,010,1,0.4,0\n",
        "p1,p2,p3,kind\n0,0.2,1,no\n1,0.4,0,010\n",
        "# made today, by hand\n# " + CLEAN,
        CLEAN.replace(",", "  "),
        "My own pictures, all two\n# " + CLEAN.replace(",", " "),
        gzip.compress(CLEAN.encode(), mtime=0),
        "label,p1,p2,p3,notes\nno,0,0.2,1,\n010,1,0.4,0,\n",
        "Date,label,p1,p2,p3\n45306,no,0,0.2,1\n45307,010,1,0.4,0\n",
        "letter,1,2,3\nno,0,0.2,1\n010,1,0.4,0\n",
        "a,b,c,output\n0,0.2,1,no\n1,0.4,0,010\n",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    deck = read(tmp_path, text)
    assert deck.light[:, 0].tolist() == [[0, 51, 255], [255, 102, 0]]
    assert deck.labels.tolist() == ["no", "010"]


@pytest.mark.parametrize("text, column", [("a,b,c,Kind\n0,0,255,x\n", "kind"), ("0,0,255,x\n", 4)])
def test_the_label_s_column_can_be_given(tmp_path, text, column):
    deck = read(tmp_path, text, label_column=column)
    assert (deck.light.tolist(), deck.labels.tolist()) == ([[[0, 0, 255]]], ["x"])


def test_classes_that_look_like_something_else(tmp_path):
    assert read(tmp_path, "target,1,0,0\nclutter,0,0,1\n").labels.tolist() == ["target", "clutter"]
    assert read(tmp_path, "label,a,b,c\n1,1,0,0\n1.0,0,0,1\n2,0,1,0\n").labels.tolist() == ["1", "1", "2"]


@pytest.mark.parametrize(
    "text, labels, rows, stated",
    [
        ("a,b,out\n0,0,0\n0,1,1\n1,0,1\n", "011", [[0, 0], [0, 1], [1, 0]], "labels from 'out'"),
        ("x,y,colour\n1,2,0\n3,4,1\n5,6,0\n", "010", [[1, 2], [3, 4], [5, 6]], "labels from 'colour'"),
        ("label,co,no,no2\na,1,2,3\nb,3,4,5\n", "ab", [[1, 2, 3], [3, 4, 5]], "inputs from 'co', 'no', 'no2'"),
        ("label,row,col\na,1,2\nb,3,4\n", "ab", [[1, 2], [3, 4]], "inputs from 'row', 'col'"),
        ("kind,g,°C\na,915,3.2\nb,913,−1.8\n", "ab", [[915, 3.2], [913, -1.8]], "labels from 'kind'"),
        ('label,g,d\na,"1,000",0.5\nb,"2,000.5",1\n', "ab", [[1000, 0.5], [2000.5, 1]], "'g', 'd'"),
        ("label;g;d\na;1.000;0,5\nb;2 000;1,250\n", "ab", [[1000, 0.5], [2000, 1.25]], "'g', 'd'"),
        (
            "SampleID,wet,on,label\n7,TRUE,2020-01-02,a\n9,no,2021-01-02,b\n",
            "ab",
            [[1], [0]],
            "not used: 'SampleID', 'on'",
        ),
        ("v,class_0,class_1\n0.5,0,1\n0.7,1,0\n", "10", [[0.5], [0.7]], "labels from 'class_0', 'class_1'"),
    ],
)
def test_the_columns_are_told_apart_and_stated(tmp_path, text, labels, rows, stated):
    spec = StimulusSet(csv=saved(tmp_path, text))
    records = spec.load((20, 20))
    assert ("".join(records.labels), records.values.tolist()) == (labels, rows)
    assert stated in str(make_deck(spec).reading)


PIXELS, DIGITS = (part[:120] for part in load_digits(return_X_y=True))
PUBLISHED = {
    "spaces, from -1 to 1": (np.c_[DIGITS, PIXELS / 8 - 1], {"fmt": "%.3f"}),
    "label last": (np.c_[PIXELS, DIGITS], {"fmt": "%d", "delimiter": ","}),
    "label first": (np.c_[DIGITS, PIXELS], {"fmt": "%d", "delimiter": ","}),
    "one-hot": (np.c_[PIXELS, np.eye(10)[DIGITS]], {"fmt": "%.4f", "newline": " \n"}),
    "NumPy's header": (np.c_[DIGITS, PIXELS], {"header": " ".join(["label", *(f"v{n}" for n in range(64))])}),
}


@pytest.mark.parametrize("form", PUBLISHED)
@pytest.mark.parametrize("name", ["zip.train", "zip.train.gz"])
def test_digit_sets_load_as_they_are_published(tmp_path, form, name):
    np.savetxt(tmp_path / name, PUBLISHED[form][0], **PUBLISHED[form][1])
    deck = make_deck(StimulusSet(csv=tmp_path / name), (8, 8))
    assert deck.labels.tolist() == list(map(str, DIGITS))
    assert np.array_equal(deck.light.reshape(-1, 64), np.rint(PIXELS / 16 * 255))


def test_an_accent_is_one_class_however_it_is_encoded(tmp_path):
    assert set(read(tmp_path, "label,a,b,c\n\u00e9,1,0,0\ne\u0301,0,0,1\n").labels) == {"\u00e9"}


def test_a_table_from_numpy(tmp_path):
    text = io.StringIO()
    np.savetxt(text, [[3, 0, 51, 255], [8, 255, 0, 0]], delimiter=",")
    assert read(tmp_path, text.getvalue()).labels.tolist() == ["3", "8"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "the file is empty"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
        ("label,a,b\n", ":1: there are no rows"),
        (CLEAN + "no,1,1\n", ":4: the value of 'p3' is missing"),
        (CLEAN + "no,1,1,1,1\n", ":4: this row fills 5 cells"),
        (CLEAN + CLEAN, ":4: the header is repeated"),
        ("label,0,1,2\na,0,0,1\nlabel,0,1,2\nb,1,0,0\n", ":3: the header is repeated"),
        ("p1,p2,p3,label\n1,0,0,1,a\n2,1,0,0,b\n", ":1: the rows have more cells than the header"),
        ("label,p1,p2,p3,p4,p5,p6,p7,p8,p9,age\na,0,0,1,0,0,1,0,0,1,30\n", ":1: the column 'age' is neither"),
        ("label,p1,p2,p3,p4\na,0,0,1,\nb,0,1,1,\n", ":2: the value of 'p4' is missing"),
        ("label,a\noak,1\noak,2\nOak,3\nelm,4\n", ":4: the label 'Oak' looks like 'oak'"),
        ("0,1,2,3\n0,0,0,1\n1,1,0,0\n", ":1: this row could be a header or data"),
        ("label,a\n1,0\n1,1\n#VALUE!,1\n", ":4: the label '#VALUE!' is missing or mistyped"),
        ("label,a\n1,0\nNaN,1\n", ":3: the label 'NaN' is missing"),
        ("a,1\nb,0,1,0,1\na,1,1,0,1\nb,0,0,0,1\n", ":1: the value of column 3 is missing"),
        ('label,p0,p1\na,"1,000",500\nb,"2,000",250\n', ":2: '1,000' could have decimals or thousands"),
        ("label;mass\na;1.250\nb;980\n", ":2: '1.250' could have decimals or thousands"),
        ("label,mass\na,12 kg\nb,15 kg\n", ":2: the value of 'mass' is '12 kg', which is not a number"),
        ("a,b,kind\ncm,cm,\n1,2,x\n3,4,y\n", "no label; if it holds units or a note, remove it"),
        ("a,kind\n1,oak\n2,#REF!\n3,ash\n4,#REF!\n", "'#REF!' stands for a missing one"),
        ("Chem,,Colour,,\na,b,c,d,kind\n1,2,3,4,x\n5,6,7,8,y\n", "if this line heads groups of columns"),
        ("label,x,sum\na,1,(4.25)\nb,2,(7.50)\nb,3,(1.10)\na,4,2.75\n", "save the numbers without units or marks"),
        ("Exported,today,,\na,b,c,kind\n1,2,3,x\n5,6,7,y\n", ":1: this row is too short for a header"),
        ("label,share\na,14.2%\nb,15%\n", "not a number; save the numbers without units or marks such as %"),
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", "the labels could be in column 1 or column 3"),
        ("sex,mass,rings\nM,1.5,7\nF,2.5,9\nM,2.1,7\nF,1.1,9\n", "the labels could be in 'sex' or 'rings'"),
        pytest.param(
            "age,region,bought\n" + "".join(f"{20 + n * 7 % 40},{'NSW'[n % 3]},{'AB'[n % 2]}\n" for n in range(120)),
            "the labels could be in 'region' or 'bought';",
            id="ages",
        ),
        ('{"mass":{"1":13.2,"2":13.1},"kind":{"1":"a","2":"b"}}', "save the table as CSV"),
        ("label,class,a\nx,y,1\n", "the labels could be in 'label' or 'class'"),
        ("a,target\n" + "".join(f"1,{n}.5\n" for n in range(30)), "are measurements, and a perceptron learns classes"),
        (CLEAN + "\nno,1,NaN,1\n", ":5: the value of 'p2' is 'NaN'"),
        (CLEAN + ",1,0,1\n", ":4: this row has no label"),
        ("label,a\nx,1\nx,2\nx Total,3\ny,4\ny,6\ny Total,10\n", ":4: the row 'x Total' is not an example"),
        (CLEAN + "Total,1,0.6,1\n", "'Total' is not an example"),
        ("0,5,0,1.5\n0,7,2,2\n0,1,1,1\n", "`label_column`"),
        pytest.param("0," * 1_100_000, "passes the limit", id="long line"),
        pytest.param("\n" * 2_100_000, "passes the limit", id="many lines"),
    ],
)
def test_a_bad_table_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match="CSV") as raised:
        read(tmp_path, text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        "unit,cell,sign\n0,7,1\n2,0,-1\n0,3,-1\n",
        "0\t7\t+\n2\t0\t-\n0\t3\t-",
        "Wires\r\nSign;Row;Column;Unit;Note\r\nExcitatory;1;2;0;a\r\n−1;0;0;2,0\r\n-1.0e+00;0;3;0\r\n",
    ],
)
def test_a_wiring_list(tmp_path, text):
    cells, signs = read_wiring(saved(tmp_path, text), 3, 2, 5)
    assert cells.tolist() == [[7, 3], [-1, -1], [0, -1]] and cells.dtype == np.int32
    assert signs.tolist() == [[1, -1], [0, 0], [-1, 0]] and signs.dtype == np.int8


@pytest.mark.parametrize(
    "text, message",
    [
        ("0,7,1\n0,7,-1\n", ":2: unit 0 is already wired to cell 7, on line 1"),
        ("3,7,1\n", ":1: the unit should be a whole number from 0 to 2"),
        ("0,1,5,1\n", ":1: the column should be a whole number from 0 to 4"),
        ("0,7,2\n", ":1: the sign should be"),
        ("unit,cell\n0,7\n", ":1: one column must be called 'sign'"),
        ("unit,cell,sign\n", "no wires"),
    ],
)
def test_a_bad_wiring_list_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_wiring(saved(tmp_path, text), 3, 2, 5)


PIECES = [*',,,;\t\n\n\r" 0011.-#a²\0', "label", "unit", "cell", "sign", "1e999", "nan", "id"]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_result_or_a_clear_error(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp()
    for reader in (lambda: read(folder, text).light), (lambda: read_wiring(saved(folder, text), 3, 2, 5)[0]):
        try:
            assert reader().size
        except InputError as error:
            assert error.file and "cannot be read" not in error.cause


def test_written_text_is_never_a_formula():
    rows = [{"=a": "=1+1", "b": -1.5, "c": "-2"}, {"=a": " @x", "b": None, "d": 'x,"y"\r=1'}]
    assert list(csv.reader(io.StringIO(write_csv(rows)))) == [
        ["'=a", "b", "c", "d"],
        ["'=1+1", "-1.5", "-2", ""],
        ["' @x", "", "", 'x,"y"\n=1'],
    ]


@given(st.lists(st.integers(-(10**20), 10**20) | st.sampled_from(["1.5", "1e3", "007"]), min_size=1, max_size=4))
def test_numbers_after_many_rows_of_integers_are_read_exactly(tmp_path_factory, cells):
    text = "1,2\n" * 500 + "".join(f"3,{cell}\n" for cell in cells)
    grid = read_grid(read_table(saved(tmp_path_factory.mktemp("table"), text), len(text)))
    assert grid.values[500:, 1].tolist() == list(map(float, cells))


def test_a_workbook_is_named_as_one(tmp_path):
    path = tmp_path / "Marks.XLSX"
    path.write_bytes(b"PK\x03\x04\x00")
    with pytest.raises(InputError, match="workbook; save its sheet as CSV"):
        read_table(path, 100)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("Base Time,16\nIndex,Reading,Unit\nFill Mode\n" + "1,1.5E-06,Amp DC\n" * 9, ","),
        ("Saved 1 May\nDataName, V1, I1\n" + "DataValue, 0.2, 1e-6\n" * 9, ","),
        ("a b c\n" + "1,5 2,5 3,5\n" * 9, " "),
        ("kind mass\n" + "oak 1,234,567\n" * 9, " "),
    ],
)
def test_spaces_within_cells_do_not_pass_for_the_separator(tmp_path, text, separator):
    assert read_table(saved(tmp_path, text), 1000).separator == separator
