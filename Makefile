PYTHON ?= python3
BIN := .venv/bin
# The peers' idle threads would spin on another worker's core. With bytecode kept, no process compiles the source again.
TEST_ENV := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=
IN_PARALLEL := --numprocesses 2 --dist worksteal

.PHONY: run test test-oldest lint bench

run: .venv/.run
	$(BIN)/likewise $(FLAGS)

test: .venv/.test
	$(TEST_ENV) $(BIN)/pytest $(IN_PARALLEL)

# With every dependency at its lower bound, and scikit-learn at the oldest that docs/api.md names.
test-oldest:
	$(PYTHON) -m venv --clear .venv-oldest
	sed 's/>=/==/; s/,<.*//' requirements.txt > .venv-oldest/bounds.txt
	.venv-oldest/bin/pip install --quiet --constraint .venv-oldest/bounds.txt --editable ".[test]" scikit-learn==1.6.0
	NUMBA_CACHE_DIR=$(CURDIR)/.venv-oldest/kernels $(TEST_ENV) .venv-oldest/bin/pytest $(IN_PARALLEL)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.bench
	$(BIN)/python -m benchmarks.speed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.test: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[test]"
	touch $@

.venv/.bench: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[test,bench]"
	touch $@
