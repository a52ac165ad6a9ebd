"""Compiles the app's Java into a dex file, and its kernels and glue for each Android ABI."""

import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path

from leafbit.errors import LeafbitError
from leafbit.programs import call
from leafbit_android.tools import ANDROID, DEXER

APP = Path(__file__).with_name("app")
JAVA = APP / "java" / "org" / "leafbit"
MIN_SDK, TARGET_SDK = 23, 35
PAGE = 16384
RUNTIME_LIBRARY, LIBRARY = "libtensorflowlite_jni.so", "libleafbit.so"

# Halide's target and the compiler's. In place of the NDK, musl serves to link against: its library
# has the name of Android's, and the glue uses only allocation and a few string functions.
ABIS = {
    "arm64-v8a": ("arm-64-android", "aarch64-linux-musl", "generic+reserve_x18"),
    "armeabi-v7a": ("arm-32-android", "arm-linux-musleabi", "cortex_a9"),
    "x86_64": ("x86-64-android", "x86_64-linux-musl", "x86_64"),
}


def dex(sources: Iterable[Path], folder: Path) -> Path:
    """dx, the one dexer on Maven Central, knows no lambdas, so the app has none."""
    classes, result = folder / "classes", folder / "classes.dex"
    classes.mkdir()
    options = "--release", "8", "-Xlint:-options", "-encoding", "UTF-8", "-cp", ANDROID.fetch()
    call("javac", *options, "-d", classes, *sources)
    dx = "java", "-cp", DEXER.fetch(), "com.android.dx.command.Main", "--dex"
    call(*dx, f"--min-sdk-version={MIN_SDK}", f"--output={result}", classes)
    return result


def libraries(abi: str, runtime: Path, folder: Path) -> list[Path]:
    """The runtime's library from its AAR, and ours, which is linked against it."""
    from leafbit_xnor.build import ZIG, build

    folder.mkdir(parents=True, exist_ok=True)
    try:
        with zipfile.ZipFile(runtime) as archive:
            (folder / RUNTIME_LIBRARY).write_bytes(archive.read(f"jni/{abi}/{RUNTIME_LIBRARY}"))
    except (zipfile.BadZipFile, KeyError) as error:
        raise LeafbitError(f"{runtime} is no TFLite or LiteRT 1.x AAR for {abi}.") from error
    target, triple, cpu = ABIS[abi]
    jdk = Path(shutil.which("javac") or "").resolve().parents[1] / "include"
    compiler = [*ZIG, "-target", triple, f"-mcpu={cpu}", "-shared", "-s", "-fno-stack-protector"]
    compiler += [f"-I{jdk}", f"-I{next(jdk.glob('*/jni_md.h')).parent}"]
    compiler += [f"-Wl,-z,max-page-size={PAGE}", f"-Wl,-soname,{LIBRARY}"]
    compiler += [str(APP / "jni" / "interpreter.c"), str(folder / RUNTIME_LIBRARY)]
    build(folder / LIBRARY, target, compiler)
    return [folder / RUNTIME_LIBRARY, folder / LIBRARY]
