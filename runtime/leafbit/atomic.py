"""Writes files whole or not at all."""

import os
from collections.abc import Mapping
from pathlib import Path

from leafbit.errors import LeafbitError


def check_output_folder(folder: Path) -> None:
    """Refuses, before the work is done, a folder that could not take its results."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise LeafbitError(f"{nearest} is not a folder that can be written. Choose another --out.")


def write_files(files: Mapping[Path, bytes]) -> None:
    """Puts no file in place until all of them are on the disk."""
    drafts = {path: path.with_name(f".{path.name}.partial") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("wb") as draft:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
        for path, draft_path in drafts.items():
            draft_path.replace(path)
    finally:
        for draft_path in drafts.values():
            draft_path.unlink(missing_ok=True)
