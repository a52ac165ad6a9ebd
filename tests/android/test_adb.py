import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from leafbit_android import code


@pytest.fixture
def phone(tmp_path, monkeypatch, natives):
    (tmp_path / "tmp").mkdir()
    sources = code.JAVA / "Benchmark.java", code.JAVA / "Interpreter.java"
    subprocess.run(["javac", "-d", tmp_path / "classes", *sources], check=True)
    programs = {
        "adb": f'exec {sys.executable} {Path(__file__).with_name("adb.py")} "$@"',
        "getprop": 'case $1 in *abi) echo x86_64;; *) echo "Stand-in";; esac',
        # It needs what was pushed to be there, and then runs the same classes and libraries.
        "app_process": f"""set -e; test -s $CLASSPATH; test -s $LD_LIBRARY_PATH/libleafbit.so
            shift 2; LD_LIBRARY_PATH={natives} exec java -cp {tmp_path}/classes "$@" 2>log""",
    }
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("PHONE", str(tmp_path))
    monkeypatch.delenv("ANDROID_SERIAL", raising=False)
    return tmp_path


def test_a_phone_gives_the_answers_of_litert(leafbit, phone, run, photos, monkeypatch):
    monkeypatch.setenv("DEVICES", "first\tunauthorized\nmy 'phone'\tdevice")
    monkeypatch.setenv("ANDROID_SERIAL", "my 'phone'")
    model = shutil.copy(run / "tiny-binary.tflite", phone / """a "b" 'c'; touch d $(e).tflite""")
    result = leafbit("eval", model, "--data", photos, "--target=litert", "--target=adb", "--json")
    here, there = json.loads(result.out)["results"]
    assert there["error"] is None
    assert there["classes"] == here["classes"]
    assert there["calibration_error"] == pytest.approx(here["calibration_error"], abs=1e-3)
    assert (there["cpu"], there["runtime"]) == ("Stand-in (x86_64)", "TFLite 2.16.1")
    assert 0 < there["p50_ms"] <= there["p95_ms"]
    assert there["photo_to_answer_ms"] is None
    assert "with delegate (TfLiteXNNPackDelegate)" in (phone / "log").read_text()
    assert not list((phone / "tmp").iterdir())
    assert not (phone / "d").exists()


@pytest.mark.parametrize(
    ("devices", "advice"),
    [
        ("", "No phone is attached"),
        ("a\tunauthorized", "allow USB debugging"),
        ("a\toffline", "offline"),
        ("a\tdevice\nb\tdevice", "ANDROID_SERIAL to: a, b"),
    ],
)
def test_a_phone_that_is_not_ready_gets_advice(
    leafbit, phone, run, photos, monkeypatch, devices, advice
):
    monkeypatch.setenv("DEVICES", devices)
    model = shutil.copy(run / "tiny-binary.tflite", phone)
    result = leafbit("eval", model, "--data", photos, "--target=adb")
    assert result.status == 1
    assert advice in result.err
