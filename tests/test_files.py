import csv
import io
import os

import pytest

from balance.errors import InputError
from balance.files import read_rows, read_text

WESTERN = [
    "Marché Carbine",
    "3–10",
    "Größe",
    "Señor",
    "Épée",
    "Bob’s Gun",
    "Jäger",
    "Pistola ação",
    "Blåster",
    "Gun ×2",
    "Fusil à pompe",
    "Épée à deux mains",
    "Gun™",
    "€5",
    "“Big” Bertha",
]


def saved(tmp_path, data):
    path = tmp_path / "file"
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("shape", ['title = "{}"\n', "name,damage\r\n{},4D\r\n"])
def test_short_western_text(tmp_path, shape, encoding):
    for text in map(shape.format, WESTERN):
        assert read_text(saved(tmp_path, text.encode(encoding)), 1000) == text


@pytest.mark.parametrize("text", ["", "a", "é", "🔫", "4D+AGE-1", "~{ab~}", "a,b\n" * 100_000 + "é"], ids=len)
def test_utf8_is_never_taken_for_anything_else(tmp_path, text):
    assert read_text(saved(tmp_path, text.encode()), 1_000_000) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "title", ["BMG list", "MZ guns", "ID3", "OTTO’s guns", "BZh", "GROTTO GUARDS", "½ range", "coding: utf-16"]
)
def test_a_title_is_not_the_mark_of_a_binary_file(tmp_path, title, encoding):
    text = f"{title}\nname,damage\nGun,4D\n"
    assert read_text(saved(tmp_path, text.encode(encoding)), 1000) == text


def test_files_that_cannot_be_read(tmp_path):
    for path, cause in [
        (tmp_path / "missing", "no such file"),
        (tmp_path / "nul\0", "no such file"),
        (tmp_path, "a folder"),
        (tmp_path / ("x" * 5000), "can't be read|no such file"),
        (saved(tmp_path, b"x" * 101), "limit of 100 bytes"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_text(path, 100)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not a regular file"):
        read_text(tmp_path / "pipe", 100)


def test_a_picture_is_not_text(tmp_path):
    with pytest.raises(InputError, match="not a text file"):
        read_text(saved(tmp_path, b"\x89PNG\r\n\x1a\n" + bytes(range(256))), 1000)


SHEET = [["name", "damage", "short", "medium", "long"], *[["Rifle, Heavy", "6D", "1,5", "2,5", "3,5"]] * 9]
RESULTS = [
    ["variant", "skill", "metric", "value", "low", "high", "diff", "diff_low", "diff_high", "note"],
    *[["'=a", "'+1", "hit", "0,5", "0,4", "0,6", "", "", "", 'a "b";\nc']] * 1000,
]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", [[], [["Campaign weapons"], []]])
@pytest.mark.parametrize("table", [SHEET, RESULTS])
def test_separators(table, title, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(title + table)
    assert read_rows(text.getvalue()) == title + table


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("", []),
        ("name\n", [["name"]]),
        ("sep=;\r\na,b;c,d\r\n", [["a,b", "c,d"]]),
        ("a;b\nc\0;d\n", [["a", "b"], ["c\0", "d"]]),
        ('"Big" Bertha\t"a ""b"" \t""c"" d" \n', [['"Big" Bertha', 'a "b" \t"c" d']]),
        ("a,b\rc,d\r", [["a", "b"], ["c", "d"]]),
        ('a, b\n1, "2, 3"\n', [["a", "b"], ["1", "2, 3"]]),
    ],
)
def test_rows(text, rows):
    assert read_rows(text) == rows


def test_an_open_quotation_mark_does_not_swallow_rows():
    with pytest.raises(InputError, match=r"row 2: .*quotation mark"):
        read_rows('name,damage\n"Wasp,4D\nRifle,5D\n')
