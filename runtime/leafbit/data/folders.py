"""Finds the photos in folders."""

import os
from collections.abc import Iterator
from pathlib import Path

_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpe", ".jpeg", ".jpg", ".png"}
_SUFFIXES |= {".ppm", ".tif", ".tiff", ".webp"}


def find_photos(folder: Path) -> Iterator[Path]:
    """Every photo below `folder`, in a fixed order."""
    photos, folders = contents(folder)
    yield from photos
    for child in folders:
        yield from find_photos(child)


def folders_with_photos(folder: Path) -> list[Path]:
    return [child for child in contents(folder)[1] if _has_photos(child)]


def contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """The photos and the folders in `folder`, less what operating systems leave behind."""
    entries = sorted(_entries(folder))
    photos = [folder / name for name, is_photo in entries if is_photo]
    return photos, [folder / name for name, is_photo in entries if not is_photo]


def _has_photos(folder: Path) -> bool:
    return any(is_photo or _has_photos(folder / name) for name, is_photo in _entries(folder))


def _entries(folder: Path) -> Iterator[tuple[str, bool]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "__MACOSX":
                continue
            if not entry.is_dir():
                if os.path.splitext(entry.name)[1].lower() in _SUFFIXES:
                    yield entry.name, True
            # A link to a folder above would repeat every photo until the system stops it.
            elif not (
                entry.is_symlink() and folder.resolve().is_relative_to(Path(entry).resolve())
            ):
                yield entry.name, False
