"""What `run` makes of a file, with its options: no row is lost, and its advice can be followed."""

import argparse
import csv
import io
import re
import shlex
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from clusterproof.commands import run, run_input
from clusterproof.files.csv.cells import cleaned
from clusterproof.files.csv.layout import write_table
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition
from clusterproof.views.text import plain

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
PARSER = argparse.ArgumentParser()
run.add_arguments(PARSER)


@pytest.fixture(autouse=True)
def _garbage_collected(monkeypatch):
    monkeypatch.setattr(run_input.gc, "freeze", lambda: None)


def read(text, options=""):
    Path("in.csv").write_bytes(text.encode())
    line = f"in.csv {'' if '--class' in options else '--class rectangles -k 9'} {options}"
    return run_input.read_job(PARSER.parse_args(shlex.split(line)))


def points(done):
    return [list(point) for point in done.problem.points]


def output(done, clusters=None):
    write_table(Path("out.csv"), done.sample.table, "cluster", clusters or done.target.labels)
    return Path("out.csv").read_bytes().decode()


def ask(text, options, cause, advice):
    """The file, read with the `advice`, which the message that refuses it must give."""
    with pytest.raises(InputError, match=cause) as refusal:
        read(text, options)
    assert advice in str(refusal.value)
    return read(text, f"{options} {advice}")


def numbered(ids, heading=""):
    return heading + "".join(f"{each},7.5,a\n" for each in ids)


@pytest.mark.parametrize(
    "first",
    [
        "country,2019,2020",
        "land,2020,2019",
        "probe,400,410",
        "name,7,3",
        "who,1,2",
        "who,x,2020",
        "who,2019Q1,2019Q2",
        "who,1O,2O",
    ],
)
def test_a_row_that_may_be_a_header_or_a_point_is_asked_about(first):
    done = ask(f"{first}\nfr,1,2\nde,3,4\n", "", "row 1 may be a point or the header", "--header")
    assert points(done) == [[1, 2], [3, 4]]


@pytest.mark.parametrize("first", ["0,1,2", "1,2,3", "10,20,30"])
def test_the_numbers_of_columns_may_be_a_point(first):
    text = f"{first}\n7,2,5\n4,9,3\n"
    assert points(ask(text, "", "row 1", "--header")) == [[7, 2, 5], [4, 9, 3]]
    assert len(points(ask(text, "", "row 1", "--no-header"))) == 3


@pytest.mark.parametrize(
    "first", ["\\N,\\N", ".,.", "n.d.,?", "½,¼", "ND,ND", "<LOD,k.A.", "#NV,#NV", "#WERT!,-"]
)
def test_a_first_point_without_numbers_is_not_taken_for_the_header(first):
    text = f"{first},a\n1.5,2,b\n8.5,9,c\n"
    assert points(ask(text, "--target 3", "row 1", "--header")) == [[1.5, 2], [8.5, 9]]


@pytest.mark.parametrize(
    ("first", "row", "target"),
    [
        ("0,1,0", "1.5,2.5,1", 3),
        ("0,1,0", "7,4,1", 3),
        ("0,1,y", "7,4,a", 3),
        ("0,0", "1.5,1", 2),
        ("0,1,2,3,0", "1,0,0,1,1", 5),
        (",0,1,0", "{},1.5,2.5,1", 4),
        (",0,0", "{},7,1", 3),
    ],
)
def test_the_headings_of_joined_data_frames_are_not_taken_for_a_point(first, row, target):
    text = "\n".join([first, *map(row.format, range(10))])
    done = ask(text, f"--target {target}", "row 1 may be a point or the header", "--header")
    assert list(done.sample.table.numbers) == list(range(2, 12))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("0,0,0\n1.5,2.5,1\n3.5,0.5,1\n", "--target 3", [[0, 0], [1.5, 2.5], [3.5, 0.5]]),
        ("0,1,0\n1,1,1\n0,0,0\n", "--class parity --target 3", [[0, 1], [1, 1], [0, 0]]),
        ("a,0,0\na,1,1\nb,0,1\n", "--class parity --target 1", [[0, 0], [1, 1], [0, 1]]),
        ("b,n\n01,u\n10,v\n11,u\n", "--class parity", [[0, 1], [1, 0], [1, 1]]),
        ("b,label\n0,u\n1,v\n1,v\n", "--class parity", [[0], [1], [1]]),
        ("# x y l\n1 2 0\n8 9 1\n", "--target l --columns y,x", [[2, 1], [9, 8]]),
        ("# x y\n1 2 0\n8 9 1\n", "--target 3", [[1, 2], [8, 9]]),
        ("# of legs,l\n4,a\n", "--columns '# of legs'", [[4]]),
        ("Nr.;x\n1,00;7,5\n2,00;3\n", "", [[7.5], [3]]),
        ("1.125\t7\n2.250\t3\n", "", [[1.125, 7], [2.25, 3]]),
        ("x,y\n950,7\n1.125,3\n", "", [[950, 7], [1.125, 3]]),
        ("n,m,o,x\np1,sample 7,v1.2,4\np2,sample 9,v1.3,2\n", "", [[4], [2]]),
    ],
)
def test_a_file_with_one_likely_meaning_is_not_asked_about(text, options, expected):
    assert points(read(text, options)) == expected


@pytest.mark.parametrize(
    "cell", ["$    15.00", "CHF 1.21", "USD 15", "R$ 15", "kr 15,00", "np.int64(3)", "Decimal('1')"]
)
def test_a_number_in_a_currency_or_a_wrapper_is_not_passed_over(cell):
    with pytest.raises(InputError, match=r"row 2, column p: .* is not a number.*--columns"):
        read(f"p;y\n{cell};2\n{cell};9\n")


@pytest.mark.parametrize("words", ["t f t", "WAHR FALSCH wahr", "y ? n"])
def test_words_that_may_be_bits_are_not_passed_over(words):
    text = "a,b\n" + "".join(f"{word},1\n" for word in words.split())
    assert points(ask(text, "--class parity", "column a may hold bits", "--columns b")) == [[1]] * 3


def test_numpy_s_header_is_given_back_and_read_again():
    text = output(read("# x y label\n1 2 5\n8 9 7\n", "--target label"))
    assert text == "# x y label cluster\n1 2 5 0\n8 9 7 1\n"
    assert points(read(text, "--target label")) == [[1, 2], [8, 9]]


@pytest.mark.parametrize("last", ["5,5,Total", "5,5,mean", "11,13,Summe"])
def test_a_last_row_that_may_sum_up_the_others_is_asked_about(last):
    text = f"x,y,l\n1,2,a\n2,2,a\n8,9,b\n{last}\n"
    done = ask(text, "--target l", "row 5, column l: .* a summary", "--na-is-label")
    assert done.target.labels == (0, 0, 1, 2)


@pytest.mark.parametrize(
    ("text", "cause", "advice", "expected"),
    [
        ("5,6,a\nx,y,l\n1,2,a\n", "row 1 may be a point, but row 2", "--skip 1", [[1, 2]]),
        ("Year,2024\n\nn,x\na,1\n", "row 1 may be a point, but row 3", "--skip 2", [[1]]),
        ("Title\n1,2\n", "row 1 has 1 of the 2 cells", "--skip 1", [[1, 2]]),
        ("# a\nn,2019\nf,1\n", "row 2 may be", "--skip 1 --header", [[1]]),
        ('"Open\nx,y\n1,2\n', "row 1: the quotation mark", "--quotes text", [[1, 2]]),
        ("x,a\n1,a\n2,b\n", "row 1, column 1", "--header", [[1], [2]]),
        ("x\n1,5\n2,5\n", "decimal commas", "--delimiter ';'", [[1.5], [2.5]]),
        ("1 234\n5 678\n", "one number or several", "--delimiter space", [[1, 234], [5, 678]]),
        ("1 234\n5 678\n", "one number or several", "--delimiter tab", [[1234], [5678]]),
        ("1,5 a\n2,5 b\n", "decimal commas", "--delimiter space", [[1.5], [2.5]]),
        ("% c\n@RELATION r\n@DATA\n1,a\n9,b\n", "ARFF", "--skip 3", [[1], [9]]),
        ('x,n\n4,"\n2,b\n7,"\n', "row 2: .* join 3 lines", "--quotes text", [[4], [2], [7]]),
        ('x,n\n4,"a\n2,b"\n', "row 2: .* join 2 lines", "--quotes csv", [[4]]),
        ('x,"n\n4,5"\n2,b\n', "row 1: .* join 2 lines", "--quotes csv", [[2]]),
        ('4,a,",c\n2,",b,c\n', "row 1: .* join 2 lines", "--quotes text", [[4], [2]]),
        ('x,n\n4,a\n2,"b', "row 3: .* not closed", "--quotes text", [[4], [2]]),
        ('x,m,n\n4,a,b\n2,","\n', "row 3.*ragged", "--quotes text", [[4], [2]]),
        ("# Two class data\n4 2 7 1\n", "a comment or the header", "--skip 1", [[4, 2, 7, 1]]),
        ("# a\n# id x\n4 2\n", "row 2 may be a comment", "--skip 2", [[4, 2]]),
        ("x\ty\n950\t1\n1.200\t1\n", "thousands", "--decimal comma", [[950, 1], [1200, 1]]),
        ("x\n950\n1.125\n", "thousands", "--decimal point", [[950], [1.125]]),
        ("index,y\n0,1\n1,5\n0,4\n", "column index may only", "--columns y", [[1], [5], [4]]),
        (",,y\nA,0,1\nB,0,5\n", "column 2 may name the rows", "--columns y", [[1], [5]]),
        ("g,level_1,y\nA,0,1\nB,0,5\n", "column level_1 may name", "--columns y", [[1], [5]]),
        ("X1,x,y\n1,7,7\n2,7,7\n3,7,7\n", "column X1 may only", "--columns x,y", [[7, 7]] * 3),
        ("index,y\n7,1\n3,5\n", "column index may only", "--columns y", [[1], [5]]),
        (",y\n0.5,1\n3,5\n", "column 1 may name the rows", "--columns 1,y", [[0.5, 1], [3, 5]]),
        ("ID,OD\n0.5,1\n3,5\n", "column ID may name", "--columns ID,OD", [[0.5, 1], [3, 5]]),
        ("id,n\n7,a\n3,b\n", "no column of coordinates", "--columns id", [[7], [3]]),
        ("1,0\n0,1\n", "column 2 may hold the cluster", "--columns 1,2", [[1, 0], [0, 1]]),
        ('n,"a,b"\n1,7\n2,7\n3,7\n', "column n may only", "--columns 2-2", [[7]] * 3),
    ],
)
def test_the_option_that_a_message_names_settles_it(text, cause, advice, expected):
    assert points(ask(text, "", cause, advice)) == expected


@pytest.mark.parametrize("heading", ["", "Sample,v,l\n", "X,v,l\n", "X,x,l\n", "V1,V2,V3\n"])
@pytest.mark.parametrize(
    "ids",
    [
        [0, 1, 2],
        ["1.0", "2.0", "3.0"],
        ["001", "002", "003"],
        [1, 2, 4, 5],
        range(1000, 1200, 17),
        [*range(1000, 1200, 17), 1187],
        [*range(8), *range(8)],
        ['"1,001"', '"1,002"', '"1,003"', '"1,004"'],
        [3, 9, 1, 4, 10, 2, 6, 5, 8, 7],
    ],
)
def test_row_numbers_are_not_taken_for_a_coordinate_unasked(heading, ids):
    first, second = heading.split(",")[:2] if heading else "12"
    text, cause = numbered(ids, heading), f"column {first} may only number the rows"
    assert points(ask(text, "--target 3", cause, f"--columns {second}")) == [[7.5]] * len(ids)
    assert ask(text, "--target 3", cause, f"--columns {first},{second}").problem.dim == 2


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (numbered([1, 2, 3], "rownames,v,l\n"), [1]),
        (numbered([0, 1, 2], "index,v,l\n"), [1]),
        (numbered([1, 2, 3], "x,y,l\n"), [0, 1]),
        (numbered([1, 2, 3], "X,Y,l\n"), [0, 1]),
        (numbered([1, 2, 8, 9]), [0, 1]),
        ("id,day,l\n1,1,a\n2,2,a\n3,3,b\n", [1]),
        ("p,1,a\nq,2,a\nr,3,b\n", [1]),
    ],
)
def test_a_column_whose_meaning_is_plain_needs_no_option(text, columns):
    assert read(text, "--target 3").sample.columns == columns


@pytest.mark.parametrize(
    "pair",
    [
        ("AA", "Aa"),
        ("a b", "a  b"),
        ("1", "1.0"),
        ("1.1", "1.10"),
        ("01", "1"),
        ("1e3", "1000"),
        ("x²", "x2"),
        ("low", "low."),
        ("a", "a\u200b"),
        ("a", "a\x1a"),
    ],
)
def test_labels_that_differ_only_in_spelling_are_asked_about(pair):
    text = "x,l\n1,{}\n5,{}\n".format(*pair)
    cause = f"row 3.*{re.escape(repr(pair[1]))}.*{re.escape(repr(pair[0]))} in row 2"
    assert ask(text, "--target l", cause, "--labels exact").target.labels == (0, 1)
    assert ask(text, "--target l", cause, "--labels fold").target.labels == (0, 0)


@pytest.mark.parametrize(
    "label",
    [
        "NA",
        "?",
        "null",
        "None",
        "-",
        "N/A",
        "nan",
        "<NA>",
        "#N/A",
        "\\N",
        "#NV",
        "#¡VALOR!",
        "#Н/Д",
        "Err:502",
    ],
)
def test_a_label_that_may_be_missing_is_asked_about(label):
    done = ask(f"x,l\n1,a\n5,{label}\n", "--target l", "row 3, column l", "--na-is-label")
    assert done.target.labels == read(output(done), "--target l --na-is-label").target.labels
    assert done.target.labels == (0, 1)


def test_a_title_with_a_number_in_it_is_passed_over_and_reported():
    done = read("Survey,,,\nRows:,2,,\n\nname,x,y,l\np,1,2,a\nq,4,5,b\n", "--target l")
    assert points(done) == [[1, 2], [4, 5]]
    assert "Passed over as a title: 2 rows, from row 1 on" in plain(run_input.summary(done))


def test_a_label_given_as_the_target_makes_no_point_a_header():
    with pytest.raises(InputError, match="no column 'a'; it has no header"):
        read("1,2,a\n3,4,a\n7,7,b\n", "--target a")


@pytest.mark.parametrize("pair", ["+ -", "red #FF0000", "a #ff0000", "#AI #ML", "a #tag", "a #1"])
def test_signs_colours_and_tags_are_labels(pair):
    assert read("x,l\n1,{}\n5,{}\n".format(*pair.split()), "--target l").target.labels == (0, 1)


@pytest.mark.parametrize(
    "rows",
    [
        ["x\tl\tnote", '1\ta\t"big" one', '5\tb\t5" nail'],
        [" x , l,note", ' 1 ,a,  "p, q" ', '5.0,"b","one\r\ntwo\nthree"'],
        ["x  l", ' 1  "a b"', "5 c"],
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_output_spells_each_row_as_the_input_did(rows, newline):
    done = read(newline.join(rows), "--target l")
    delimiter = done.sample.table.splitter.delimiter
    added = zip(rows, ["cluster", "0", "1"], strict=True)
    assert output(done) == "".join(f"{row}{delimiter}{new}{newline}" for row, new in added)


def test_no_way_of_quoting_lets_a_formula_through():
    text = 'x,l,n\n1,a,"=1" b\n5,a, "=1"\n2,a, "b,=1"\n7,a,""@b\n'
    cells = [
        cell for row in csv.reader(io.StringIO(output(read(text, "--target l")))) for cell in row
    ]
    assert len(cells) == 20
    assert not any(cell.lstrip().startswith(("=", "@")) for cell in cells)


def test_the_clusters_added_to_a_file_with_no_header_are_never_a_coordinate():
    text = "1.5,7\n2.5,3\n"
    for _ in range(2):
        text = output(read(text, "--columns 1,2"), [0, 1])
        done = ask(text, "", "column 3 may hold the cluster numbers", "--columns 1,2")
        assert points(done) == [[1.5, 7], [2.5, 3]]


def test_added_clusters_that_differ_from_the_target_are_no_coordinate_either():
    text = output(read("1.5,a\n2.5,a\n9.5,b\n", "--target 2"), [0, 1, 1])
    done = ask(text, "--target 2", "column 3 may hold the cluster numbers", "--columns 1")
    assert points(done) == [[1.5], [2.5], [9.5]]


NUMBERS = st.one_of(
    st.integers(-3, 12), st.integers(), st.fractions(), st.decimals(-99, 99, places=2)
).map(str)
BITS = st.sampled_from(["{:04b}", "'{:04b}", '="{:04b}"']).flatmap(
    lambda spelling: st.integers(0, 15).map(spelling.format)
)
LABELS = st.sampled_from(["a", "b", "c d", "=e", "-f", "é", "3", "7"])
NOTES = st.one_of(
    st.text("ab \"',;\t\n\r=#%", max_size=5), st.sampled_from(['"', '"a" b', '5"', "a\n1,2,b"])
)


@st.composite
def files(draw):
    """A file's text and options, with its points and their labels."""
    bits = draw(st.booleans())
    cell = draw(st.sampled_from([st.sampled_from(["TRUE", "false"]), BITS])) if bits else NUMBERS
    dim, noted = draw(st.integers(1, 3)), draw(st.booleans())
    rows = draw(
        st.lists(st.tuples(*[cell] * dim, LABELS, *[NOTES] * noted), min_size=1, max_size=6)
    )
    header = [[*"xyz"[:dim], "label", *["note"] * noted]] * draw(st.booleans())
    title = draw(st.sampled_from([[], [], [["A title"], []], [["# a comment"]]]))
    blank = [[]] * draw(st.integers(0, 1))
    lines = [*title, *header, rows[0], *blank, *rows[1:]]
    delimiter, newline = draw(st.sampled_from(",;\t")), draw(st.sampled_from(["\n", "\r\n"]))
    # People and simple programs join cells as they are, which is sound while none holds a break.
    text = "".join(delimiter.join(line) + newline for line in lines)
    if any(c in row[-1] for row in rows for c in f"{delimiter}\r\n") or draw(st.booleans()):
        quoted = io.StringIO()
        csv.writer(quoted, delimiter=delimiter, lineterminator="\r\n").writerows(lines)
        text = quoted.getvalue()
    options = f"--target {dim + 1}" + " --class parity" * bits
    return text, options, [value(row[:dim], bits) for row in rows], [row[dim] for row in rows]


def value(cells, bits):
    if not bits:
        return list(map(Fraction, cells))
    digits = "".join(cells).replace("TRUE", "1").replace("false", "0")
    return [int(digit) for digit in digits if digit in "01"]


@seeded
@given(files())
def test_every_row_comes_out_or_the_file_is_refused(file):
    text, options, expected, labels = file
    try:
        done = read(text, options)
    except InputError:
        event("refused")
        return
    for _ in range(2):
        assert (points(done), done.target) == (expected, Partition.from_labels(labels))
        before = list(map(cleaned, done.sample.table.columns))
        done = read(output(done), options)
        *again, added = done.sample.table.columns
        assert list(map(cleaned, again)) == before
        assert added == tuple(map(str, done.target.labels))


@seeded
@given(st.lists(st.tuples(NUMBERS, NUMBERS, LABELS, NOTES), min_size=1), st.sampled_from(",;\t"))
def test_a_well_formed_file_is_read_and_given_back_cell_for_cell(rows, delimiter):
    rows = [["x", "y", "label", "note"], *([*row[:3], f"n{row[3]}"] for row in rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    done = read(text.getvalue(), "--target label --columns x,y --quotes csv")
    assert points(done) == [value(row[:2], bits=False) for row in rows[1:]]
    written = csv.reader(io.StringIO(output(done), newline=""), delimiter=delimiter)
    expected = [[x, y, "'" * (label[0] in "=-") + label, note] for x, y, label, note in rows]
    assert [row[:-1] for row in written] == expected
