import pytest

from leafbit_train.checkpoint import load_checkpoint
from leafbit_train.loop import schedule
from leafbit_train.studies import PRESETS, STUDIES


def test_a_study_writes_its_table_and_figures_and_resumes(leafbit, photos, tmp_path):
    command = "study", "splits", photos, "--out", tmp_path, "--size", 32, "--epochs", 1
    first = leafbit(*command)
    assert first.out.count("| chapter-") == 8
    assert first.out == (tmp_path / "table.md").read_text()
    assert len(list(tmp_path.glob("*.png"))) == 2
    checkpoint = load_checkpoint(tmp_path / "chapter-binary" / "60-30" / "checkpoint.safetensors")
    assert checkpoint.card.provenance["photos"] == pytest.approx({"train": 86, "val": 43}, abs=3)
    second = leafbit(*command)
    assert (second.out, "Epoch" in second.err) == (first.out, False)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_rate_falls_tenfold_after_each_third(preset):
    recipe = PRESETS[preset].applied(next(STUDIES["optimizers"]()).recipe)
    third = recipe.epochs // 3
    rates = [schedule(step, 1, recipe) for step in (0, third - 1, third, recipe.epochs - 1)]
    assert rates == pytest.approx([1, 1, 0.1, 0.01])
