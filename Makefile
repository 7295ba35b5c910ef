PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: setup demo test lint typing-path bench reference

setup: $(VENV)/.product

$(VENV)/.product: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev $(VENV)/.peers: $(VENV)/.%: $(VENV)/.product
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

demo: setup
	$(BIN)/firstwords run acorns

test: $(VENV)/.dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

lint: $(VENV)/.dev typing-path
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p firstwords

# mypy and editors cannot read setup.cfg's package_dir, so the mapping is spelt out in links.
typing-path:
	mkdir -p build/typing/firstwords
	for folder in agents encoders scenarios simulation; do \
		ln -sfn ../../../$$folder build/typing/firstwords/$$folder; done

bench: $(VENV)/.peers
	$(BIN)/python benchmarks/peers.py $(if $(LARA),--lara "$(LARA)")
	$(BIN)/python benchmarks/episodic.py $(if $(COFFEE),--corpus "$(COFFEE)")
	$(BIN)/python benchmarks/fitting.py $(if $(ADULTS),"$(ADULTS)")
	$(BIN)/python benchmarks/commands.py
	$(BIN)/python benchmarks/turns.py
	$(BIN)/python benchmarks/pictures.py

reference: setup
	$(BIN)/python -m firstwords.simulation.scenario.reference > docs/reference.md
