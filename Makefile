PYTHON ?= python3
BIN := .venv/bin
UV := $(or $(shell command -v uv),$(BIN)/uv)

.PHONY: install demo test test-qdrant chaos bench lint proto docs lock

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Mailwright needs Python 3.11 or newer: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	test -x $(UV) || $(BIN)/python -m pip install --quiet uv
	$(UV) pip install --quiet --compile-bytecode --python $(BIN)/python --requirements requirements.lock --editable .
	$(BIN)/python -m compileall -q libs services
	@touch $@

demo: install
	@$(BIN)/mailwright demo

# The tests mostly wait for servers, so more of them run at once than a small machine has cores.
# In the order of their folders the slow files come first, and none is left to run alone at the end.
test: install
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder

# Needs Docker. Ryuk, the container that would tidy up after a killed run, listens on every interface.
test-qdrant: install
	QDRANT_IN_DOCKER=true TESTCONTAINERS_RYUK_DISABLED=true $(BIN)/pytest tests/integration/index/test_contract.py -k docker

# Run it as root, or it cannot mount the small disk that it fills. SEED=2 gives other faults.
chaos: install
	$(BIN)/pytest --capture=no tests/chaos/full.py

# MAILBOX=FOLDER measures with that mail in place of generated mail, and ONLY="quick search" runs just those.
bench: install
	$(BIN)/python -m benchmarks.speed $(if $(MAILBOX),--mailbox "$(MAILBOX)") $(ONLY)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python proto/generate.py --check
	$(BIN)/python docs/generate.py --check

proto: install
	$(BIN)/python proto/generate.py

docs: install
	$(BIN)/python docs/generate.py

lock:
	$(UV) pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--custom-compile-command "make lock" --output-file requirements.lock pyproject.toml
