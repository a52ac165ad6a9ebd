import functools
import http.server
import subprocess
import threading

import pytest

import made
from leafbit.cli import main


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keeps the tests out of the user's own cache and keys."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture
def leafbit(capfd):
    def run(*arguments):
        capfd.readouterr()
        return made.Ran(main([str(argument) for argument in arguments]), *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos") / "leaves"
    for skip, (split, each) in enumerate({"train": 32, "val": 8, "test": 8}.items()):
        made.class_folders(folder / split, each, skip=100 * skip)
    return folder


@pytest.fixture(scope="session")
def recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("recipe") / "tiny.toml"
    path.write_text(
        'model = "binary-small"\nsize = 32\nepochs = 8\nbatch_size = 16\nlam = 0.9\nlr = 0.1'
    )
    return path


@pytest.fixture(scope="session")
def run(tmp_path_factory, photos, recipe):
    """A trained and exported run folder."""
    folder = tmp_path_factory.mktemp("runs") / "tiny"
    assert main(["train", str(photos), "--recipe", str(recipe), "--out", str(folder)]) == 0
    assert main(["export", str(folder), "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def real_photos(tmp_path_factory):
    unpack = made.ROOT.parent / "shared" / "data" / "unpack"
    if not unpack.exists():
        pytest.skip("needs the real photos")
    folder = tmp_path_factory.mktemp("real")
    subprocess.run([unpack, folder], check=True, capture_output=True)
    return folder


@pytest.fixture
def server(tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{httpd.server_port}"
        httpd.shutdown()
