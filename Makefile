PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test lint schemas benchmark

demo: install ## Make a synthetic register in demo/, through the real commands
	rm -rf demo
	$(BIN)/publish demo demo

install: .venv/installed ## Install publish in .venv

test: .venv/installed-dev ## Run the tests
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed-dev ## Run ruff, strict mypy and the import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schemas: install ## Write schemas/ from the models
	$(BIN)/python -m publisher.documents.schemas schemas

benchmark: .venv/installed-dev .venv/peers/installed ## Time publish beside its peers
	$(BIN)/python -m benchmarks.run --peers .venv/peers/bin/python $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.venv/peers/installed: benchmarks/peers.txt | $(BIN)/python
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet --requirement $<
	touch $@
