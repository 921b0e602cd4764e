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
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

# Every kind of message, drawn in Chromium into build/pictures. Needs Node and Chromium.
pictures: $(INSTALLED)
	$(BIN)/python -m tests.support.gallery build/pictures

# Standard input is kept from pip, because `make run` may be reading piped questions.
PIP := $(BIN)/pip install --quiet --constraint constraints.txt
TORCH := $(shell grep '^torch==' constraints.txt)

# On Linux, PyPI's PyTorch brings gigabytes of CUDA. So the CPU build goes in first: from pip's own
# sources if they have it, else from PyTorch's index through uv, which gives up in seconds.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
ifeq ($(shell uname -s),Linux)
	$(PIP) --no-deps $(TORCH)+cpu </dev/null >/dev/null 2>&1 \
	|| { $(PIP) uv && UV_HTTP_RETRIES=0 UV_HTTP_CONNECT_TIMEOUT=3 UV_HTTP_TIMEOUT=10 \
	     $(BIN)/uv pip install --python $(BIN)/python --torch-backend cpu --no-deps $(TORCH); } </dev/null >&2 \
	|| echo "PyTorch's CPU index cannot be reached, so pip takes its larger CUDA build." >&2
endif
	$(PIP) --editable '.[dev]' </dev/null >&2
	@touch $@
