import re
import shlex
import shutil

import made
from leafbit_train import recipe


def test_the_tutorials_commands(leafbit, photos, tmp_path, monkeypatch):
    shutil.copytree(photos / "train", tmp_path / "photos")
    shutil.copy(next((photos / "test").rglob("*.png")), tmp_path / "leaf.jpg")
    monkeypatch.chdir(tmp_path)
    # The default network, but small and not downloaded. It must learn the photos, or else
    # rounding changes its answers and export refuses it.
    quick = {"pretrained": False, "size": 64, "epochs": 30, "lr": 0.1, "taper": 1.0}
    monkeypatch.setattr(recipe, "given_settings", lambda *_, **__: quick)
    commands = re.findall(r"^leafbit (.+)$", (made.ROOT / "docs/tutorial.md").read_text(), re.M)
    assert [leafbit(*shlex.split(command)).status for command in commands] == [0] * 4
    assert (tmp_path / "beans.apk").exists()
