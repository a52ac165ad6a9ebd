"""The `leafbit` program. Each stage adds its commands through `leafbit.commands` entry points."""

import io
import sys
from collections.abc import Callable
from functools import cache, reduce
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click

from leafbit.errors import LeafbitError

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(readable=False, path_type=Path)  # Each command says itself what is wrong with it.

# Reading the entry points would add a sixth to the time of a prediction.
_OWN = {"data": "leafbit.data.commands:data", "predict": "leafbit.commands:predict"}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_OWN | _stages())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        place = _OWN.get(cmd_name) or _stages().get(cmd_name)
        return resolve_name(place) if place else None


@cache
def _stages() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group="leafbit.commands")}


@click.group(cls=_Commands, context_settings={"show_default": True, "max_content_width": 100})
@click.version_option(package_name="leafbit", message="%(version)s")
def _leafbit() -> None:
    """From labelled leaf photos to a plant-disease model that runs offline on a cheap phone."""


def main(arguments: list[str] | None = None) -> int:
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):  # A label may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _leafbit(arguments, "leafbit", standalone_mode=False) or 0
    except click.Abort:
        return 130  # as a shell gives for Ctrl-C
    except click.ClickException as error:
        report(f"{error.format_message()} See --help.")
        return error.exit_code
    except LeafbitError as error:
        report(str(error))
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        report(f"{subject}{error.strerror or error}.")
    except MemoryError:
        report("Memory ran out. Close other programs, or use a smaller model or batch.")
    return 1


def report(problem: str) -> None:
    print("leafbit:", *problem.splitlines(), file=sys.stderr)


def together(*options: Decorator) -> Decorator:
    """Options that several commands share."""
    return lambda command: reduce(lambda inner, option: option(inner), options[::-1], command)


def share(text: str | float) -> float:
    """An option's value as a fraction: 0.97, 97 and 97% are the same."""
    number = float(str(text).removesuffix("%"))
    fraction = number / 100 if number > 1 or str(text).endswith("%") else number
    if not 0 <= fraction <= 1:
        raise ValueError(f"{text} is not from 0 to 100%.")
    return fraction
