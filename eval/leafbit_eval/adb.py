"""A phone as a target. The app's own benchmark runs there from a shell, so nothing is installed."""

import os
import secrets
import shlex
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from leafbit.errors import LeafbitError, listed
from leafbit.programs import call
from leafbit_android import code, tools
from leafbit_eval.measurement import SECONDS, Job, Speed
from leafbit_eval.models import TFLITE


class Phone:
    kinds = TFLITE

    def run(self, job: Job) -> Speed:
        adb = ["adb", "-s", _device()]

        def shell(*words: object) -> str:
            # adb joins its arguments with spaces for the phone's shell, and so loses any quoting.
            return call(*adb, "shell", shlex.join(map(str, words))).strip()

        offered = shell("getprop", "ro.product.cpu.abi")
        if offered not in code.ABIS:
            raise LeafbitError(f"The phone's CPU is {offered}. leafbit has {listed(code.ABIS)}.")
        tools.require("javac", "mvn")
        card, home = job.model.card, f"/data/local/tmp/leafbit-{secrets.token_hex(4)}"
        with tempfile.TemporaryDirectory() as folder:
            files = {"model": job.model.path, "inputs": job.inputs}
            for name, content in _runner(offered).items():
                files[name] = Path(folder, name)
                files[name].write_bytes(content)
            shell("mkdir", home)
            try:
                for name, path in files.items():
                    call(*adb, "push", path.absolute(), f"{home}/{name}")
                shell("chmod", "444", f"{home}/classes.dex")  # Android 14 runs no writable one.
                text = shell(
                    *("env", f"CLASSPATH={home}/classes.dex", f"LD_LIBRARY_PATH={home}"),
                    *("app_process", f"-Djava.library.path={home}", home, "org.leafbit.Benchmark"),
                    *(f"{home}/model", f"{home}/inputs", 3 * card.height * card.width),
                    *(f"{home}/outputs", job.threads, SECONDS),
                )
                facts = dict(line.partition(" ")[::2] for line in text.splitlines())
                if "peak_kb" not in facts:  # Before Android 7, adb passes on no exit status.
                    raise LeafbitError(f"It failed on the phone: {text[-200:]}")
                call(*adb, "pull", f"{home}/outputs", job.outputs)
            finally:
                with suppress(LeafbitError):  # A phone that was unplugged has its own error.
                    shell("rm", "-r", home)
        return Speed(
            runtime=f"TFLite {facts['runtime']}",
            cpu=f"{shell('getprop', 'ro.product.model')} ({offered})",
            kernel=facts["kernel"] if job.model.kind == "binary" else None,
            p50_ms=float(facts["p50_ms"]),
            p95_ms=float(facts["p95_ms"]),
            load_ms=float(facts["load_ms"]),
            peak_bytes=1024 * int(facts["peak_kb"]),
        )


@cache
def _runner(abi: str) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        sources = [code.JAVA / "Benchmark.java", code.JAVA / "Interpreter.java"]
        built = [code.dex(sources, Path(folder))]
        built += code.libraries(abi, tools.RUNTIME.fetch(), Path(folder))
        return {path.name: path.read_bytes() for path in built}


def _device() -> str:
    """The serial number of the one phone, or of the one that ANDROID_SERIAL names."""
    if not shutil.which("adb"):
        raise LeafbitError("It needs adb. Run: apt-get install adb")
    lines = call("adb", "devices").splitlines()
    states = dict(line.split("\t", 1) for line in lines if "\t" in line)
    if wanted := os.environ.get("ANDROID_SERIAL"):
        states = {serial: state for serial, state in states.items() if serial == wanted}
    if not states:
        raise LeafbitError("No phone is attached. Plug one in, with USB debugging turned on.")
    if len(states) > 1:
        raise LeafbitError(f"Several phones are attached. Set ANDROID_SERIAL to: {listed(states)}.")
    ((serial, state),) = states.items()
    if state == "unauthorized":
        raise LeafbitError("The phone is unauthorized. Unlock it, and allow USB debugging.")
    if state != "device":
        raise LeafbitError(f"adb reports the phone as: {state}. Plug it in again.")
    return serial
