PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
DELEGATE := $(wildcard runtime/xnor/*.py runtime/xnor/*/*.py runtime/xnor/*/*.[ch])
SOURCES := pyproject.toml $(DELEGATE)

.PHONY: demo test test-android test-compat test-install
.DELETE_ON_ERROR:

demo: .venv/.base
	$(BIN)/leafbit demo

test: .venv/.dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest tests/runtime tests/xnor tests/train tests/export tests/eval

# The APK, the app's screens and the adb target. docs/android.md lists the tools that it needs.
test-android: .venv/.dev
	$(BIN)/pytest tests/android

# Other people's runtimes, each in an environment of its own, and ARM under qemu.
test-compat: .venv/.dev build/tensorflow build/tflite-runtime build/mediapipe build/arm64
	LEAFBIT_TENSORFLOW=build/tensorflow/bin/python LEAFBIT_ARM64=build/arm64 \
	LEAFBIT_TFLITE_RUNTIME=build/tflite-runtime/bin/python $(BIN)/pytest tests/compat

# A wheel, the sdist and a git URL, each into a clean environment.
test-install: .venv/.dev
	$(BIN)/pytest tests/install

.venv/.base: $(SOURCES)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: $(SOURCES) constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	touch $@ .venv/.base

build/tensorflow: pyproject.toml
	$(PYTHON) -m venv $@ && $@/bin/pip install -q '.[tensorflow]' || (rm -r $@ && false)

build/mediapipe:
	$(PYTHON) -m venv $@ && $@/bin/pip install -q mediapipe || (rm -r $@ && false)

# It has no wheels after Python 3.11.
build/tflite-runtime: | .venv/.dev
	$(BIN)/uv venv -q --no-project --python 3.11 $@
	$(BIN)/uv pip install -q --python $@ tflite-runtime 'numpy<2' || (rm -r $@ && false)

build/arm64: $(DELEGATE) eval/arm64.sh | .venv/.dev
	sh eval/arm64.sh $@ $(BIN)/python || (rm -r $@ && false)
