PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint bench

run: .venv/runs
	$(BIN)/python manage.py serve --demo $(ARGS)

test: .venv/tests
	$(BIN)/python -m pytest -n 2 --dist worksteal -m "not slow" $(ARGS)

lint: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	FORETALLY_DATA_DIR=.mypy_cache/data $(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/tests
	$(BIN)/python -m benchmarks $(ARGS)

.venv/runs: requirements.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Foretally needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/tests: .venv/runs requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
