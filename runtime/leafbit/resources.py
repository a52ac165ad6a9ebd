"""Where leafbit keeps its delegate and its models, and what a run folder holds."""

from pathlib import Path

from leafbit.errors import LeafbitError

CHECKPOINT = "checkpoint.safetensors"
ONNX = "model.onnx"

_PACKAGE = Path(__file__).parent


def delegate_path() -> Path:
    """The library that runs `binary` files, for `ai_edge_litert.interpreter.load_delegate`."""
    return _PACKAGE / "libleafbit_delegate.so"


def bundled() -> dict[str, Path]:
    """Each bundled model's run folder, which also holds its one `.tflite`."""
    return {file.parent.name: file.parent for file in sorted(_PACKAGE.glob(f"models/*/{ONNX}"))}


def locate(name: str | Path) -> Path:
    """The bundled run folder called `name`, or else that path."""
    path = bundled().get(name, Path(name)) if isinstance(name, str) else name
    if (own := Path(name) / ONNX).exists() and not own.samefile(path / ONNX):
        raise LeafbitError(
            f"{name} is both a run here and a bundled model. Give ./{name} or {path}."
        )
    if not path.exists():
        raise LeafbitError(
            f"{name} does not exist. Give a path or a bundled model: {', '.join(bundled())}."
        )
    return path


def locate_tflite(name: str | Path) -> Path:
    path = locate(name)
    if path in bundled().values():
        return next(path.glob("*.tflite"))
    if path.is_dir():
        raise LeafbitError(f"{name} is a folder. Give a .tflite that `leafbit export` wrote.")
    return path
