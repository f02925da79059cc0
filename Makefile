PYTHON ?= python3
BIN := .venv/bin
DEMO := runs/demo

.PHONY: install demo test lint wheel

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/arheadline prepare sample/articles.jsonl --output $(DEMO)/data --test_size 20 --overwrite
	$(BIN)/accelerate launch recipes/train.py finetune --train_data $(DEMO)/data --output_dir $(DEMO)/model --overwrite
	$(BIN)/arheadline evaluate $(DEMO)/data --model $(DEMO)/model --html $(DEMO)/report.html --overwrite
	@echo "Headlines for the held-out articles, which are model-written like all of the sample:"
	$(BIN)/arheadline generate $(DEMO)/data/test.parquet --model $(DEMO)/model

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: install
	.ci/check-wheel
