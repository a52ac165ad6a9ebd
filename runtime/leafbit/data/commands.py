"""`leafbit data`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from leafbit.errors import LeafbitError, choose
from leafbit.progress import note

Data = Annotated[list[Path], typer.Argument(help="Class folders, zips of them, or CSV files.")]

data = typer.Typer(help="Fetch a public set of photos, or audit your own.", rich_markup_mode=None)


@data.command()
def check(sources: Data) -> None:
    """Count the photos, and find unreadable ones, duplicates, conflicting labels and leaks."""
    from leafbit.data.audit import counts, findings
    from leafbit.data.dataset import find_dataset

    dataset = find_dataset(*sources)
    for label, sizes in [("Class", ("train", "val", "test")), *counts(dataset).items()]:
        print(*(f"{size:>6}" for size in sizes), "", typer.format_filename(label))
    faults = 0
    for finding in findings(dataset):
        print(f"{finding.kind}: {typer.format_filename(finding.detail)}")
        faults += finding.fault
    if faults:
        raise LeafbitError(f"Faults found: {faults}. Put them right before you train.")


@data.command()
def fetch(
    name: Annotated[str, typer.Argument(help="plantvillage or plantdoc.")],
    out: Annotated[Path | None, typer.Option(help="A new folder. [default: in the cache]")] = None,
    url: Annotated[str | None, typer.Option(help="A mirror of the set's zip file.")] = None,
) -> None:
    """Download a public set, and print its folder."""
    from leafbit.cache import cache_path
    from leafbit.data import public

    chosen, folder = choose("set", name, public.SETS), out or cache_path("sets", name)
    if not folder.exists() or not any(folder.iterdir()):
        public.fetch(replace(chosen, url=url or chosen.url), folder.resolve())
    elif out:
        raise LeafbitError(f"{out} is not empty. Choose another --out.")
    note(chosen.credit)
    print(folder)
