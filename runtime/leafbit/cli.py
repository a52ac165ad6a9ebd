"""The `leafbit` program. Each stage adds its commands through `leafbit.commands` entry points."""

import io
import sys
from importlib.metadata import entry_points, version
from typing import Annotated

import typer

from leafbit.errors import LeafbitError


def main(arguments: list[str] | None = None) -> int:
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):  # A label may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_leafbit)
    commands = entry_points(group="leafbit.commands")
    for command in commands.select(name=arguments[0]) or commands:
        if isinstance(loaded := command.load(), typer.Typer):
            app.add_typer(loaded, name=command.name)
        else:
            app.command(command.name)(loaded)
    try:
        return app(arguments, prog_name="leafbit", standalone_mode=False) or 0
    except typer.TyperException as error:
        report(f"{error.format_message()} See --help.")
        return error.exit_code
    except LeafbitError as error:
        report(str(error))
    except OSError as error:
        report(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    return 1


def report(problem: str) -> None:
    print("leafbit:", *problem.splitlines(), file=sys.stderr)


def share(text: str | float) -> float:
    """An option's value as a fraction: 0.97, 97 and 97% are the same."""
    number = float(str(text).removesuffix("%"))
    fraction = number / 100 if number > 1 or str(text).endswith("%") else number
    if not 0 <= fraction <= 1:
        raise ValueError(text)
    return fraction


def _print_version(wanted: bool) -> None:
    if wanted:
        print(version("leafbit"))
        raise typer.Exit


def _leafbit(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """From labelled leaf photos to a plant-disease model that runs offline on a cheap phone."""
