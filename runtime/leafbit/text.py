"""Reads the text files that users bring."""

import csv
import io
from pathlib import Path

import webencodings

from leafbit.errors import LeafbitError


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 with its byte order mark, with any line ending."""
    try:
        text: str = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")[0]
    except UnicodeError:
        text = "\0"
    if "\0" in text:  # UTF-16 without a mark decodes, but to text full of these.
        raise LeafbitError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return io.StringIO(text, newline=None).read()


def read_table(path: Path, *columns: str) -> list[dict[str, str]]:
    """The rows of a CSV whose heading, in any order and letter case, has `columns`."""
    text = read_text(path).lstrip()
    if text.startswith("sep="):  # Excel's hint
        text = text.partition("\n")[2]
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    try:
        lines = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        heading, *rows = [[cell.strip() for cell in line] for line in lines] or [[]]
    except csv.Error as error:
        raise LeafbitError(f"{path} is not a CSV file: {error}.") from error
    names = [name.casefold() for name in heading]
    if any(names.count(column) != 1 for column in columns):
        raise LeafbitError(f"{path} must start with a line that names {','.join(columns)} once.")
    table = []
    for number, row in enumerate(rows, 2):
        if any(row[len(names) :]):
            raise LeafbitError(f"Row {number} of {path} has too many cells. Quote its text.")
        if any(row):
            table.append(dict.fromkeys(names, "") | dict(zip(names, row, strict=False)))
    return table
