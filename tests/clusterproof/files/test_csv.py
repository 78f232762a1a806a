import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from clusterproof.files.csv import records
from clusterproof.files.csv.cells import guarded, may_hold_formula, read_number, read_plain
from clusterproof.files.csv.labels import read_labels
from clusterproof.files.csv.layout import read_table, write_table
from clusterproof.files.csv.points import read_sample
from clusterproof.files.csv.records import Layout
from clusterproof.spec.errors import InputError, TooLarge

FILE = Path("points.csv")
CLEAN = "x,y,label\n0.1,2,a\n-3,1234.5,b\n1.125,0,a\n"
POINTS = [[Fraction(1, 10), 2], [-3, Fraction(2469, 2)], [Fraction(9, 8), 0]]


def read(text, target=None, *, mark=None, q=None, **layout):
    FILE.write_bytes(text if isinstance(text, bytes) else text.encode())
    table = read_table(FILE, Layout(**layout), [target] if target else [])
    column = table.find(target) if target else None
    sample = read_sample(table, besides=column, mark=mark, q=q)
    points = np.array(sample.points, dtype=object).tolist()
    return (points, read_labels(table, column).labels) if target else points


SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "Ctrl-Z": CLEAN.rstrip() + "\x1a",
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "between spaces": CLEAN.replace(",", "  ").replace("\n", " \n "),
    "between spaces and tabs": CLEAN.replace(",", " ").replace("2 a", "2\ta"),
    "commas in notes": 'x;y;label;n\n0.1;2;a;",\n,"\n-3;1234.5;b;",\n,"\n1.125;0;a;",\n,"\n',
    "long title": "One\nTwo\nThree\nFour\nFive\n" + CLEAN.replace(",", ";"),
    "comments": "# made by, and for, us\n#\n" * 80 + CLEAN,
    "R": '"","x","y","label"\n"1",0.1,2,"a"\n"3",-3,1234.5,"b"\n"7",1.125,0,"a"\n',
    "pandas twice": ",Unnamed: 0,x,y,label\n0,9,0.1,2,a\n1,4,-3,1234.5,b\n2,6,1.125,0,a\n",
    "pandas without headings": ",0,1,label\n0,0.1,2,a\n1,-3,1234.5,b\n2,1.125,0,a\n",
    "spaces": CLEAN.replace(",", " , "),
    "quotes and spaces": CLEAN.replace("0.1,2,a", ' "0.1" , "2" ,"a"'),
    "letter case": CLEAN.upper(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Survey of 2024\n" + CLEAN,
    "padded title": "Survey,,\nYear,2024,\n,,\n" + CLEAN,
    "title with commas": "North, south, east\n\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}" for line in CLEAN.splitlines(True)),
    "pandas index": ",x,y,label\n0,0.1,2,a\n1,-3,1234.5,b\n2,1.125,0,a\n",
    "riders": 'ID,x,note,y,label\n7,0.1,"a, b\nc",2,a\n8,-3,,1234.5,b\n9,1.125,d;e,0,a\n',
    "other spellings": 'x,y,label\n1e-1,+2.0,1\n−3,"1,234.5",2\n9/8,-0,1\n',
    "grouped": "x;y;label\n0,1;2;a\n-3;1.234,5;b\n1,125;0;a\n",
    "accents": CLEAN.replace("2,a", "2,é").replace("0,a", "0,e\u0301"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(how):
    assert read(SAVED[how], "label") == (POINTS, (0, 1, 0))
    assert read(SAVED[how]) == POINTS


@pytest.mark.parametrize("how", ["clean", "decimal commas", "tabs", "spaces"])
def test_a_file_needs_no_header(how):
    assert read(SAVED[how].partition("\n")[2], "3") == (POINTS, (0, 1, 0))


@pytest.mark.parametrize(
    "text",
    [
        "bits\n0110\n0001\n",
        "0110\n0001\n",
        "# From the slides\n# Second sample\nbits\n0110\n0001\n",
        'Title\n\nbits\n\'0110\n"=""0001"""\n',
        "0110,a\n0001,b\n",
        '="0110",a\n="0001",b\n',
        "FALSE,TRUE,TRUE,FALSE,a\nFALSE,FALSE,FALSE,TRUE,b\n",
        "a,b,c,d\n0.0,TRUE,1,0\n0.0,false,0,1\n",
    ],
)
def test_bits_keep_their_leading_zeros(text):
    assert read(text, q=2) == [[0, 1, 1, 0], [0, 0, 0, 1]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,y\n1,2\n\n3,\n", {}, "row 4, column y: the value is missing"),
        ("x,y\n1,NaN\n3,nan\n", {}, "row 2, column y: the value is 'NaN'"),
        ("NaN,a\n1,b\n", {}, "row 1, column 1: the value is 'NaN'"),
        (",a\n1,a\n2,b\n", {}, "row 1, column 1: the value is missing"),
        ("O1,a\n1,a\n2,b\n", {}, "row 1, column 1: 'O1' is not a number"),
        ("x\noops\n1\n2\n", {}, "row 2, column x: 'oops' is not a number.*--skip 1"),
        ("x,y\n1,$2\n3,$4\n", {}, r"row 2, column y: '\$2' is not a number.*--columns"),
        ("x,y\n1\n3,4\n5,6\n", {}, "row 2, column y: the row is ragged"),
        ("1\n3,4\n5,6\n", {}, "row 1, column 2: the row is ragged"),
        ('"x" "y"\n"1" 4 2\n"2" 7 3\n', {}, "row 1 has 2 of the 3 cells.*col.names=NA"),
        ("x,y\n1,2\n3,4,5\n", {}, "row 3, column 3: the row is ragged"),
        ("x\n1,5\n2,5\n", {}, "decimal commas"),
        ("x;y\n1,234;2\n", {}, "row 2, column x: 1,234 may have decimals or thousands"),
        ("x;y\n1.234;2\n", {}, "--decimal"),
        ("x;y\n1,5;2.5\n", {}, "row 2, column y.*one decimal mark"),
        ("1 234\n3 456\n", {}, "--delimiter space"),
        ("0,1,2\n0.5,1.5,2.5\n", {}, "--header or --no-header"),
        ('x,n\n1,"a\n2,b\n3,"c\n', {}, "row 2: .*quotation mark"),
        ("n,x\na,1\nb,2\nTotal,3\n", {}, "row 4, column n: 'Total' looks like a summary"),
        ("x\n1/0\n", {}, "row 2, column x: '1/0' is not a finite number"),
        ("b\n0110\n1\n1100\n", {"q": 2}, "row 3, column b.*leading zeros"),
        ("b\n0110\n0120\n", {"q": 2}, "row 3, column b: 0120 does not fit"),
        ("b\n3\n11\n", {"q": 11}, "row 3, column b: 11 does not fit"),
        ("x,l\n1,a\n2,\n", {"target": "l"}, "row 3, column l: the label is missing"),
        ("x,label\n1,a\n", {"target": "lable"}, "Did you mean 'label'"),
        ("x,l,l\n1,a,b\n", {"target": "l"}, "2 columns called 'l'"),
        ("x,y\n1,2\nx,y\n3,4\n", {}, "row 3, column x.*repeats the header"),
        ("x,y\ncm,cm\n1,2\n", {}, "row 2, column x.*units"),
        ("u,v,l\ny,n,a\nn,y,b\n", {"target": "l"}, "column u holds words[^-]*$"),
        ("@relation r\n@data\n{0 1}\n", {}, "ARFF file, not CSV; save it as CSV$"),
        ("x,n\n1," + "a" * 140_000, {}, "row 2: a cell is past the limit"),
        ("", {}, "no rows"),
        ("x,y\n", {}, "no rows"),
        ("x,n\n1,é\n".encode("cp1252"), {}, "--encoding"),
        ("x\n1\n".encode("utf-16-le"), {}, "--encoding"),
    ],
)
def test_a_bad_or_ambiguous_file_is_refused_with_the_place_and_cause(text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_options_settle_what_is_ambiguous():
    assert read("x;y\n1,234;2\n", mark=",") == [[Fraction(1234, 1000), 2]]
    assert read("x;y\n1,234;2\n", mark=".") == [[1234, 2]]
    assert read("1  2\n 3 4 \n", delimiter=" ") == [[1, 2], [3, 4]]
    assert read("2019,2020\n3,4\n", header=True) == [[3, 4]]
    assert read("0,1\n0.5,1.5\n", header=False) == [[0, 1], [0.5, 1.5]]
    assert read("Title\n1,2\n", skip=1) == [[1, 2]]
    assert read(CLEAN.encode("utf-16"), encoding="utf-16") == POINTS


@pytest.mark.parametrize("cell", ["1e999999999", "1e-999999999", "9" * 5000, "1/" + "9" * 5000])
def test_a_number_past_the_limit_is_refused(cell):
    with pytest.raises(TooLarge, match=r"row 2, column x.*4000 digits"):
        read(f"x\n{cell}\n")


@pytest.mark.parametrize("limit", ["MAX_LINES", "MAX_CELLS", "MAX_CHARACTERS"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(records, limit, 3)
    with pytest.raises(TooLarge, match="limit"):
        read(CLEAN)


def test_the_output_keeps_the_layout_and_runs_no_formula():
    FILE.write_bytes(
        '\ufeff=n;x;cluster\r\n=1+1;-1,5;-2-3\r\n\t@a;+2;4\r\n"a;b";-1/3;5\r\n'.encode()
    )
    write_table(Path("out.csv"), read_table(FILE, Layout()), "cluster", [0, 1, 0])
    assert Path("out.csv").read_bytes().decode() == (
        "\ufeff'=n;x;cluster;cluster_2\r\n"
        "'=1+1;-1,5;'-2-3;0\r\n'\t@a;+2;4;1\r\n\"a;b\";-1/3;5;0\r\n"
    )


def test_the_fast_paths_agree_with_the_plain_ones():
    rng, taken = random.Random(0), 0
    for _ in range(5000):
        cells = [
            "".join(rng.choices("01239.,-+\n=", [9] * 5 + [3] * 3 + [1] * 3, k=4)) for _ in "ab"
        ]
        unsafe = {index for index, cell in enumerate(cells) if guarded(cell) != cell}
        assert unsafe <= set(may_hold_formula(cells, ","))
        for mark in (".", ",", None):
            if (values := read_plain(cells, mark)) is not None:
                taken += 1
                assert values == [read_number(cell, mark) for cell in cells]
    assert taken > 1000


def test_scrambled_files_are_refused_or_read_and_never_crash():
    rng, outcomes = random.Random(0), set()
    pieces = [*',;\t\n\r" .-e/01\0²٣', "NaN", "label", "1e9", "\ufeff", ""]
    for _ in range(2500):
        text = list(rng.choice([*SAVED.values(), "bits,label\n0110,a\n0001,b\n", "\n"]))
        for _ in range(rng.randint(1, 4)):
            text[rng.randrange(len(text))] = rng.choice(pieces)
        try:
            points = read("".join(text), q=rng.choice([None, None, 2, 11]))
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert len({len(point) for point in points}) == 1
    assert outcomes == {"refused", "read"}


def test_a_column_called_row_is_a_coordinate_unless_it_counts_the_rows():
    assert read("row,col\n4,7\n2,9\n") == [[4, 7], [2, 9]]
    assert read("row,col\n1,7\n3,9\n4,2\n") == [[1, 7], [3, 9], [4, 2]]
    assert read("Row,PointID,grid\n1,40,7\n2,20,9\n") == [[7], [9]]
