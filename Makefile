PYTHON ?= python3
BIN := .venv/bin
LIVE := $(BIN)/pytest -q -o addopts=--import-mode=importlib

.PHONY: demo test test-live live-model live-rest lint bench

.venv/installed: pyproject.toml setup.py constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,postgres]'
	$(BIN)/python -m compileall -q swc runtime
	touch $@

demo: .venv/installed
	$(BIN)/swc check examples/bugfix.sw
	$(BIN)/swc build examples/bugfix.sw -o build/bugfix.json
	$(BIN)/swc check examples/broken.sw; test $$? = 1

test: .venv/installed
	$(BIN)/pytest -q -n auto

# Each script installs, under .live/, one group of programs that the live tests drive.
test-live: .venv/installed
	for script in tests/live/install/*.sh; do bash $$script || exit; done
	$(MAKE) --jobs=2 --output-sync --keep-going live-model live-rest

# The model takes minutes on one core, so it runs beside the rest from the start.
live-model:
	$(LIVE) tests/live/test_ollama.py

live-rest:
	$(LIVE) -n 2 --dist loadfile --ignore tests/live/test_ollama.py tests/live

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks $(ONLY)
