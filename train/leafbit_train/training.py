"""From labelled photos to a run folder."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path

from leafbit.atomic import check_output_folder, write_files
from leafbit.card import NOT_A_LEAF
from leafbit.data.audit import leaks
from leafbit.progress import note
from leafbit.resources import CHECKPOINT, ONNX
from leafbit_train.cache import all_photos
from leafbit_train.checkpoint import Checkpoint, save_checkpoint
from leafbit_train.curves import curves, log
from leafbit_train.examples import Examples, Training
from leafbit_train.job import Job
from leafbit_train.loop import epochs
from leafbit_train.onnx_file import to_onnx
from leafbit_train.place import Place, joined

FRAMES = 400  # generated non-leaves to train on


def train(job: Job, run: Path) -> Checkpoint | None:
    """Trains into `run`, or resumes there. Under `torchrun`, only the writer gets the result."""
    with joined() as place:
        checkpoint = fit(job, run, place)
    if place.rank:
        return None
    write_files({run / ONNX: to_onnx(checkpoint.shipped(), checkpoint.card)})
    return checkpoint


def fit(job: Job, run: Path, place: Place) -> Checkpoint:
    """All of `train` but the ONNX file."""
    check_output_folder(run)
    job = job.settled()
    checkpoint = start = job.start(run)
    if len(start.history) < job.recipe.epochs:
        for checkpoint in _epochs(job, start, place):
            if not place.rank:
                save_checkpoint(run / CHECKPOINT, checkpoint)
                write_files({run / "log.csv": log(checkpoint.history)})
                note(_progress(checkpoint))
    if not place.rank:
        write_files({run / "curves.png": curves({job.recipe.optimizer: checkpoint.history})})
    return checkpoint


def validation_text(checkpoint: Checkpoint) -> str:
    scores = " and ".join(f"{top1:.2%}" for top1 in checkpoint.history[-1].val_top1)
    return f"validation top-1 {scores}"


def _epochs(job: Job, start: Checkpoint, place: Place) -> Iterator[Checkpoint]:
    dataset, card, recipe = job.dataset, start.card, job.recipe
    frames = range(FRAMES if NOT_A_LEAF in card.labels else 0)
    val = Examples(dataset.val, card, recipe.size, range(0))
    training = Training(dataset.train, card, recipe, frames, job.masks)
    if start.history:
        note(f"Resuming after epoch {len(start.history)}.")
    elif not place.rank:
        # A test photo that cannot be read should stop a run now, and not hours from now.
        deque(all_photos(dataset.test, card), maxlen=0)
        if count := len(list(leaks(dataset, dataset.train + dataset.val + dataset.test))):
            note(f"{count} leaves or photos lie in two splits. `leafbit data check` lists them.")
    teacher = place.hold(job.teacher.shipped()) if job.teacher else None
    return epochs(start, training, val, place, teacher)


def _progress(checkpoint: Checkpoint) -> str:
    done, last, total = len(checkpoint.history), checkpoint.history[-1], checkpoint.recipe.epochs
    return (
        f"Epoch {done}/{total}: loss {last.loss:.3f}, {validation_text(checkpoint)}, "
        f"{last.seconds * (total - done) / 60:.0f} min left"
    )
