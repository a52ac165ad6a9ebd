"""`leafbit apk`."""

from pathlib import Path
from typing import Annotated

import typer


def apk(
    model: Annotated[str, typer.Argument(help="A .tflite file or a bundled model's name.")],
    out: Annotated[Path, typer.Option(help="The .apk file to write.")],
    app_id: Annotated[
        str, typer.Option(help="Apps with one ID replace each other.")
    ] = "org.leafbit",
    keystore: Annotated[
        Path | None, typer.Option(help="Your own, with its password in LEAFBIT_KEYSTORE_PASSWORD.")
    ] = None,
    runtime: Annotated[Path | None, typer.Option(help="Another TFLite or LiteRT 1.x AAR.")] = None,
) -> None:
    """Build and sign the field app round a model."""
    from leafbit_android.apk import build_apk

    build_apk(model, out, app_id, keystore, runtime)
    print(f"{out}: {out.stat().st_size / 1e6:.1f} MB")
