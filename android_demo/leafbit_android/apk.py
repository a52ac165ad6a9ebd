"""From a model to a signed APK."""

import os
import re
import secrets
import struct
import tempfile
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_data_path

from leafbit.atomic import check_output_folder, drafting, write_files
from leafbit.classifier import Classifier
from leafbit.errors import LeafbitError
from leafbit.programs import call
from leafbit.progress import note
from leafbit.resources import locate_tflite
from leafbit_android import code, tools

PASSWORD = "LEAFBIT_KEYSTORE_PASSWORD"
_ALIGNMENT_FIELD = 0xD935


def build_apk(
    model: str, out: Path, app_id: str, keystore: Path | None, runtime: Path | None
) -> None:
    if not re.fullmatch(r"[a-zA-Z]\w*(\.[a-zA-Z]\w*)+", app_id, re.ASCII):
        raise LeafbitError(f"{app_id!r} is no application ID. Give one like org.example.leaves.")
    if out.suffix != ".apk":
        raise LeafbitError(f"--out must name an .apk file, not {out}.")
    if keystore and PASSWORD not in os.environ:
        raise LeafbitError(f"Set {PASSWORD} to the password of {keystore}.")
    Classifier(model)  # It refuses a file that could not classify.
    check_output_folder(out.parent)
    tools.require("javac", "keytool", "mvn", "aapt2", "apksigner")
    runtime = runtime or tools.RUNTIME.fetch()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        entries = resources(app_id, folder)
        sources = [*code.JAVA.glob("*.java"), *folder.rglob("R.java")]
        entries["classes.dex"] = code.dex(sources, folder).read_bytes()
        entries["assets/model.tflite"] = locate_tflite(model).read_bytes()
        for abi in code.ABIS:
            for library in code.libraries(abi, runtime, folder / abi):
                entries[f"lib/{abi}/{library.name}"] = library.read_bytes()
        _write_aligned(entries, folder / "app.apk")
        key, password = (keystore, f"env:{PASSWORD}") if keystore else _own_key()
        call("apksigner", "sign", "--ks", key, "--ks-pass", password, folder / "app.apk")
        write_files({out: (folder / "app.apk").read_bytes()})


def resources(app_id: str, folder: Path) -> dict[str, bytes]:
    """The compiled manifest and resources. R.java is left in `folder`."""
    manifest, compiled, linked = folder / "manifest.xml", folder / "res.zip", folder / "res.apk"
    text = (code.APP / "AndroidManifest.xml").read_text().replace("${applicationId}", app_id)
    manifest.write_text(text.replace("<manifest ", f'<manifest package="{app_id}" '))
    call("aapt2", "compile", "--dir", code.APP / "res", "-o", compiled)
    options = {
        "--manifest": manifest,
        "-I": tools.FRAMEWORK,
        "--java": folder,
        "--custom-package": "org.leafbit",
        "--min-sdk-version": code.MIN_SDK,
        "--target-sdk-version": code.TARGET_SDK,
        "--version-code": int(time.time() // 60),  # Android takes only a higher one as an update.
        "--version-name": time.strftime("%Y-%m-%d"),
        "-o": linked,
    }
    call("aapt2", "link", *(str(word) for pair in options.items() for word in pair), compiled)
    with zipfile.ZipFile(linked) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _write_aligned(entries: Mapping[str, bytes], path: Path) -> None:
    """Uncompressed, and with each library starting a page, so that Android maps it in place."""
    with path.open("wb") as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in entries.items():
            entry, boundary = zipfile.ZipInfo(name), code.PAGE if name.endswith(".so") else 4
            padding = -(file.tell() + 30 + len(name) + 6) % boundary
            entry.extra = struct.pack(f"<3H{padding}x", _ALIGNMENT_FIELD, 2 + padding, boundary)
            archive.writestr(entry, content)


def _own_key() -> tuple[Path, str]:
    """A key that is made once, since a phone takes an update only from the key that it knows."""
    folder = user_data_path("leafbit") / "signing"
    if not folder.exists():
        with drafting(folder) as draft:
            draft.mkdir(mode=0o700)
            (draft / "password").write_text(secrets.token_urlsafe())
            store = "-keystore", draft / "key.p12", "-storepass:file", draft / "password"
            kind = "-keyalg", "RSA", "-keysize", "3072", "-validity", "20000"
            call(
                "keytool", "-genkeypair", "-alias", "leafbit", "-dname", "CN=leafbit", *store, *kind
            )
        note(f"Made a signing key in {folder}. Back it up: updates must be signed with it.")
    return folder / "key.p12", f"file:{folder / 'password'}"
