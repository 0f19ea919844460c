PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-live lint bench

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
	$(BIN)/pytest -q -n 2 --dist loadfile -o addopts=--import-mode=importlib tests/live

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks $(ONLY)
