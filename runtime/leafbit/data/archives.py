"""Unpacks zip files, under names that are safe on every system."""

import hashlib
import re
import shutil
import unicodedata
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from leafbit.cache import cached
from leafbit.errors import LeafbitError
from leafbit.progress import track

MAX_FILES = 1_000_000
MAX_EXPANSION = 100  # Even bitmaps of leaves shrink far less.
SMALL = 2**26  # bytes, below which expansion does no harm


def unpacked(archive: Path) -> Path:
    """The archive's files, in the cache."""
    with archive.open("rb") as file:
        name = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return cached("archives", name, lambda folder: unpack(archive, folder))


def unpack(archive: Path, folder: Path, rename: Callable[[str], str | None] = str) -> None:
    """`rename` gives each file's path in `folder`, or None to leave it out."""
    try:
        with zipfile.ZipFile(archive) as source:
            files = [entry for entry in source.infolist() if not entry.is_dir()]
            limit = max(SMALL, MAX_EXPANSION * archive.stat().st_size)
            if len(files) > MAX_FILES or sum(entry.file_size for entry in files) > limit:
                raise LeafbitError(
                    f"{archive} holds over {MAX_FILES:,} files or expands over {MAX_EXPANSION} "
                    "times, which is leafbit's limit. If you trust it, unpack it yourself."
                )
            folder.mkdir(parents=True, exist_ok=True)
            for entry in track(files, "Unpacking", len(files)):
                if name := rename(_name(entry)):
                    path = _free(folder / safe_path(name))
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with source.open(entry) as content, path.open("wb") as file:
                        shutil.copyfileobj(content, file)
    except LeafbitError, OSError:
        raise
    except Exception as error:  # zipfile has no one exception for a damaged archive.
        raise LeafbitError(f"{archive} cannot be unpacked ({error}). Zip it again.") from error


def safe_path(name: str) -> Path:
    """A relative path that stays inside its folder, and that Windows can store."""
    parts = (re.sub(r'[<>:"|?*\x00-\x1f]', "_", part) for part in re.split(r"[/\\]", name))
    kept = [part.rstrip(". ") for part in parts if part.rstrip(". ")]
    return Path(*(_shortened(part) for part in kept))


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # macOS writes UTF-8 without setting this flag for it.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name)


def _shortened(name: str) -> str:
    return name if len(name.encode()) <= 200 else name[:30] + name[-15:]


def _free(path: Path) -> Path:
    """Names that cleaning has made equal must not replace each other."""
    return _free(path.with_stem(f"{path.stem}+")) if path.is_file() else path
