PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint accept bench reports

demo: $(VENV)/.runtime
	@$(BIN)/python -m fixtures.demo

test: $(VENV)/.test
	$(BIN)/python -m pytest -q -n auto $(TESTS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Promotes what the last test run produced to the reference baselines.
accept: $(VENV)/.test
	$(BIN)/python -m tests.support.baselines

reports: $(VENV)/.test
	$(BIN)/python fixtures/reports/regenerate.py

$(VENV)/.runtime: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: $(VENV)/.runtime
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@
