PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST ?= .venv-lowest
EXTRAS ?= cluster,pretrained

.PHONY: setup demo test test-lowest lint typing-path bench reference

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

# The tests, on the lowest version of each requirement that setup.cfg allows. The `pretrained` extra
# takes some gigabytes, and EXTRAS=cluster leaves it out. The tools of `dev` are the newest.
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable ".[$(EXTRAS)]"
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --editable ".[dev]"
	OPENBLAS_NUM_THREADS=1 $(LOWEST)/bin/pytest $(TESTS)

lint: $(VENV)/.dev typing-path
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p firstwords

# mypy and editors cannot read setup.cfg's package_dir, so the mapping is spelt out in links.
typing-path:
	mkdir -p build/typing/firstwords
	for part in __init__.pyi agents encoders scenarios simulation; do \
		ln -sfn ../../../$$part build/typing/firstwords/$$part; done

bench: $(VENV)/.peers
	$(BIN)/python benchmarks/peers.py $(if $(LARA),--lara "$(LARA)")
	$(BIN)/python benchmarks/episodic.py $(if $(COFFEE),--corpus "$(COFFEE)")
	$(BIN)/python benchmarks/fitting.py $(if $(ADULTS),"$(ADULTS)")
	$(BIN)/python benchmarks/commands.py
	$(BIN)/python benchmarks/turns.py
	$(BIN)/python benchmarks/pictures.py

reference: setup
	$(BIN)/python -m firstwords.simulation.scenario.reference > docs/reference.md
	$(BIN)/python -m firstwords.simulation.scenario.stub > __init__.pyi
