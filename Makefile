PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

ifneq ($(wildcard ../shared/data),)
export MUNSHI_DATA_MIRROR ?= $(abspath ../shared/data)
endif

.PHONY: run test lint install pictures

# The Slack bot if its tokens are set, in the environment or .env; else the terminal chat.
run: $(INSTALLED)
	@$(BIN)/python -m bot.cli.launch

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

# Every kind of message, drawn in Chromium into build/pictures. Needs Node and Chromium.
pictures: $(INSTALLED)
	$(BIN)/python -m tests.support.gallery build/pictures

# PyTorch goes in first and alone, so that a CPU build on offer wins over the CUDA one.
# Standard input is kept from pip, because `make run` may be reading piped questions.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt torch </dev/null >&2
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]' </dev/null >&2
	@touch $@
