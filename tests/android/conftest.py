import shutil
import struct
import subprocess
import zipfile
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from leafbit.cli import main

VERSION_TAGS, DT_DEBUG = ("DT_VERSYM", "DT_VERNEED", "DT_VERDEF"), 21


@pytest.fixture(scope="session")
def apk(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("apk") / "app.apk"
    assert main(["apk", str(run / "tiny-binary.tflite"), "--out", str(path)]) == 0
    return path


@pytest.fixture(scope="session")
def natives(apk, tmp_path_factory):
    """The APK's own x86-64 libraries, in a folder from which a desktop JVM can load them."""
    folder = tmp_path_factory.mktemp("natives")
    with zipfile.ZipFile(apk) as archive:
        for name in ("libleafbit.so", "libtensorflowlite_jni.so"):
            content = archive.read(f"lib/x86_64/{name}")
            for function in (b"sysconf", b"fprintf", b"vfprintf", b"fputc", b"memalign"):
                content = content.replace(b"\0%s\0" % function, b"\0%s\0" % function.title())
            if name == "libleafbit.so":  # bionic.c aligns memory, so XNNPACK can run as on a phone.
                content = content.replace(b"2.16.1\0", b"0.00.0\0")
            (folder / name).write_bytes(content)
            with (folder / name).open("r+b") as file:  # glibc has none of Android's versions.
                dynamic = ELFFile(file).get_section_by_name(".dynamic")
                for number, tag in enumerate(list(dynamic.iter_tags())):
                    if tag.entry.d_tag in VERSION_TAGS:
                        file.seek(dynamic["sh_offset"] + 16 * number)
                        file.write(struct.pack("<q", DT_DEBUG))
    shim = Path(__file__).with_name("bionic.c")
    link = "-shared", "-fPIC", "-Wl,--no-as-needed", "-lm"
    subprocess.run(["cc", shim, *link, "-o", folder / "libc.so"], check=True)
    for name in ("libm.so", "libdl.so", "liblog.so"):
        shutil.copy(folder / "libc.so", folder / name)
    return folder
