"""Reads the text files that users bring."""

from pathlib import Path

from leafbit.errors import LeafbitError


def read_text(path: Path) -> str:
    """UTF-8, with or without Windows' byte order mark, and with any line ending."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:  # UTF-16 without a mark decodes, but to text full of these.
        raise LeafbitError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text
