"""`leafbit data`."""

from dataclasses import replace
from pathlib import Path

import click

from leafbit.cli import PATH
from leafbit.errors import LeafbitError, choose
from leafbit.progress import note

sources_argument = click.argument(
    "data", type=PATH, nargs=-1, required=True, help="Class folders, zips of them, or CSV files."
)


@click.group(no_args_is_help=False)
def data() -> None:
    """Fetch a public set of photos, or audit your own."""


@data.command()
@sources_argument
def check(data: list[Path]) -> None:
    """Find unreadable photos, duplicates, conflicting labels and leaks."""
    from leafbit.data.audit import counts, findings
    from leafbit.data.dataset import find_dataset

    dataset = find_dataset(*data)
    for label, sizes in [("Class", ("train", "val", "test")), *counts(dataset).items()]:
        print(*(f"{size:>6}" for size in sizes), "", click.format_filename(label))
    faults = 0
    for finding in findings(dataset):
        print(f"{finding.kind}: {click.format_filename(finding.detail)}")
        faults += finding.fault
    if faults:
        raise LeafbitError(f"Faults found: {faults}. Put them right before you train.")


@data.command()
@click.argument("name", help="plantvillage or plantdoc.")
@click.option("--out", type=PATH, show_default="in the cache", help="A new folder.")
@click.option("--url", help="A mirror of the set's zip file.")
def fetch(name: str, out: Path | None, url: str | None) -> None:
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
