"""Writes files whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from leafbit.errors import LeafbitError


def check_output_folder(folder: Path) -> None:
    """Refuses, before the work is done, a folder that could not take its results."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise LeafbitError(f"{nearest} is not a folder that can be written. Choose another --out.")


def write_files(files: Mapping[Path, bytes]) -> None:
    """Puts no file in place until all of them are on the disk."""
    with ExitStack() as drafts:
        for path, content in files.items():
            with drafts.enter_context(drafting(path)).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A place to make a file or a folder, which becomes `path` if the block succeeds."""
    draft = path.with_name(f".{path.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)  # A killed run may have left it.
    try:
        draft.mkdir(parents=True)
        yield draft / path.name
        (draft / path.name).replace(path)
    except OSError as error:
        error.filename = error.filename or str(path)  # A full disk's error names no file.
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
