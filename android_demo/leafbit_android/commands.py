"""`leafbit apk`."""

from pathlib import Path

import click

from leafbit.cli import PATH


@click.command()
@click.argument("model", help="A .tflite file or a bundled model's name.")
@click.option("--out", type=PATH, required=True, help="The .apk file to write.")
@click.option("--app-id", default="org.leafbit", help="Apps with one ID replace each other.")
@click.option("--keystore", type=PATH, help="Its password goes in LEAFBIT_KEYSTORE_PASSWORD.")
@click.option("--runtime", type=PATH, help="Another TFLite or LiteRT 1.x AAR.")
def apk(model: str, out: Path, app_id: str, keystore: Path | None, runtime: Path | None) -> None:
    """Build and sign the field app round a model."""
    from leafbit_android.apk import build_apk

    build_apk(model, out, app_id, keystore, runtime)
    print(f"{out}: {out.stat().st_size / 1e6:.1f} MB")
