"""From an ONNX classifier to `.tflite` files that have been run and compared with it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from leafbit.atomic import check_output_folder, write_files
from leafbit.data.dataset import Dataset
from leafbit.errors import LeafbitError, choose, listed
from leafbit.litert import LiteModel
from leafbit.machine import cores
from leafbit.model_file import bundle
from leafbit.photos import read_photos
from leafbit.progress import track
from leafbit_export import onnx_runner
from leafbit_export.calibration import Statistics, calibrate
from leafbit_export.graph import Graph
from leafbit_export.lowering import lower
from leafbit_export.metadata import golden_pair, metadata
from leafbit_export.precisions import INTEGER, PRECISIONS, SIMPLIFY, build, rewritten
from leafbit_export.quantization import is_quantized
from leafbit_export.repair import Candidate, candidates
from leafbit_export.rewrites.mark_binary import binary_convolutions
from leafbit_export.rewrites.open_gates import open_gates
from leafbit_export.selection import Selection, select
from leafbit_export.source import Source, card_of, read_onnx
from leafbit_export.verification import Gate, Verdict, Verifier

THREADS = min(4, cores())

# The error allowed in the logits, as a share of their spread. A misplaced weight gives about 1.
# Where the source itself rounds, one value that falls the other way disturbs all after it.
DRIFT = {"fp32": 0.002, "fp16": 0.1}
ROUNDING_DRIFT = 0.3


@dataclass(frozen=True)
class Exported:
    path: Path
    content: bytes
    finding: str

    def __str__(self) -> str:
        return f"{self.path}: {len(self.content) / 1000:,.0f} KB, {self.finding}"


def export(
    source: Source,
    out: Path,
    precisions: Sequence[str] = (),
    data: Dataset | None = None,
    gate: Gate = Gate(),  # noqa: B008
    calibration_photos: int | None = None,
) -> list[Exported]:
    """Writes a file for each precision, and the ONNX file beside them, or else writes nothing."""
    for precision in precisions:
        choose("precision", precision, PRECISIONS)
    check_output_folder(out)
    beside = _onnx_beside(source, out)
    graph = rewritten(lower(source.model, source.card), SIMPLIFY)
    binary = bool(binary_convolutions(graph))
    if "binary" in precisions and not binary:
        raise LeafbitError(f"{source.path} has no binary convolution. Choose --precision int8.")
    precisions = list(dict.fromkeys(precisions)) or list(INTEGER[: 1 + binary])
    needs_scales = not is_quantized(graph) and any(p in INTEGER for p in precisions)
    if needs_scales and not data:
        raise LeafbitError(
            f"{source.path} holds no int8 scales, so it needs photos to find them. "
            "Give --data FOLDER, or choose --precision fp32 or fp16."
        )

    photos = select(data, source.card, calibration_photos if needs_scales else 0) if data else None
    onnx = source.model.SerializeToString()
    reference = onnx_runner.predictor(onnx, source.card, THREADS)
    job = _Job(source, graph, photos, Verifier(reference, source.card, photos, gate), out)
    files = [job.convert(precision) for precision in precisions]
    write_files({file.path: file.content for file in files} | ({beside: onnx} if beside else {}))
    return files


def _onnx_beside(source: Source, out: Path) -> Path | None:
    """Where the ONNX file goes, unless that is where it came from."""
    path = out / f"{source.name}.onnx"
    if path.exists() and path.samefile(source.path):
        return None
    if path.exists() and not card_of(read_onnx(path)):
        raise LeafbitError(f"{path} is not from leafbit, and would be lost. Choose another --out.")
    return path


@dataclass
class _Job:
    source: Source
    graph: Graph
    photos: Selection | None
    verifier: Verifier
    out: Path

    def convert(self, precision: str) -> Exported:
        """The first candidate that passes clearly, or else the first that passes at all."""
        card, passing = self.source.card, list[Exported]()
        assert self.graph.input.grid
        described = metadata(self.source.name, card, self.graph.input.grid)
        for candidate in self._candidates(precision):
            flatbuffer = build(candidate.graph, precision, described)
            model = LiteModel(flatbuffer, THREADS)
            verdict = self._verify(model, precision)
            if verdict.passed and (verdict.clearly or not passing):
                path = self.out / f"{self.source.name}-{precision}.tflite"
                content = bundle(flatbuffer, card, golden_pair(model, card))
                kept = f"; kept in float: {listed(candidate.in_float, 4)}" * bool(
                    candidate.in_float
                )
                passing = [Exported(path, content, verdict.finding + kept)]
                if verdict.clearly:
                    break
        if not passing:
            raise LeafbitError(_refusal(precision, verdict, candidate))
        return passing[0]

    def _candidates(self, precision: str) -> Iterable[Candidate]:
        if precision not in INTEGER or is_quantized(self.graph):
            return [Candidate(self.graph)]
        return candidates(*self._calibrated)

    @cached_property
    def _calibrated(self) -> tuple[Graph, dict[str, Statistics]]:
        assert self.photos
        graph, paths = rewritten(self.graph, [open_gates]), self.photos.calibration
        photos = track(read_photos(paths, self.source.card), "Calibrating", len(paths))
        return graph, calibrate(graph, photos, THREADS)

    def _verify(self, model: LiteModel, precision: str) -> Verdict:
        rounds = is_quantized(self.graph) or any(op.kind == "STEP" for op in self.graph.ops)
        if self.photos and precision in INTEGER:
            return self.verifier.on_photos(model)
        verdict = self.verifier.on_pictures(model, ROUNDING_DRIFT if rounds else DRIFT[precision])
        return self.verifier.on_photos(model) if self.photos and verdict.passed else verdict


def _refusal(precision: str, verdict: Verdict, candidate: Candidate) -> str:
    remedy = "Try --precision fp32." if precision != "fp32" else "Please report this as a bug."
    if candidate.worst:
        remedy = (
            f"Rounding hurts most after {', '.join(candidate.worst[:3])}. Fine-tune with "
            "quantization in the loop (`leafbit train --quantize`), choose --precision fp16, "
            "or relax --max-loss."
        )
    return (
        f"Nothing was written, as the {precision} file strays too far: {verdict.finding}. {remedy}"
    )
