"""Installs what is committed, in the three ways that users do, outside the checkout."""

import subprocess
import sys

import pytest

import made


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    subprocess.run(["git", "clone", "-q", made.ROOT, folder / "source"], check=True)
    subprocess.run([sys.executable, "-m", "hatchling", "build"], cwd=folder / "source", check=True)
    built = folder / "source" / "dist"
    return {
        "wheel": next(built.glob("*.whl")),
        "sdist": next(built.glob("*.tar.gz")),
        "git": f"git+{(folder / 'source').as_uri()}",
    }


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_the_demo_runs_offline_with_the_delegate_and_no_torch(packages, kind, tmp_path):
    def run(program, *arguments, before=()):
        command = [*before, tmp_path / "env" / "bin" / program, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    installed = run("pip", "install", "--no-compile", packages[kind])
    assert installed.returncode == 0, installed.stderr
    assert not {"torch", "tensorflow"} & set(run("pip", "list").stdout.split())
    demo = run("leafbit", "demo", before=["unshare", "--map-root-user", "--net"])
    assert demo.returncode == 0, demo.stderr
    assert "leaf-binary-binary.tflite  litert" in demo.stdout
    assert "pip install '.[train]'" in run("leafbit", "train", ".", "--out", "run").stderr
    assert (
        "pip install '.[android]'" in run("leafbit", "apk", "leaf-binary", "--out", "a.apk").stderr
    )
