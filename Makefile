SUITS := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11; do \
	$$name -c '$(SUITS)' 2> /dev/null && echo $$name && break; done)
TORCH := $(shell grep ^torch== requirements.txt)
BIN := .venv/bin
INSTALLED := .venv/.installed
TEMPLATE := textlab/locale/textlab.pot
EXTRACT := $(BIN)/pybabel --quiet extract --mapping-file pyproject.toml --omit-header --add-location file --sort-by-file \
	textlab pages

.PHONY: run test journeys lint messages bench sweep fuzz accessibility

run: $(INSTALLED)
	$(BIN)/textlab

# Two processes with a thread each: spinning thread pools would fight over the cores.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal

# The longest walks in the browser, for which CI has no time.
journeys: $(INSTALLED)
	$(BIN)/pytest -m journey tests/browser

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(EXTRACT) --output /dev/stdout | diff $(TEMPLATE) - || (echo "Run make messages." && false)

# Collects every sentence, and adds the new ones to each catalogue for its translator.
messages: $(INSTALLED)
	$(EXTRACT) --output $(TEMPLATE)
	for catalogue in textlab/locale/*.po; do \
		$(BIN)/pybabel --quiet update --input-file $(TEMPLATE) --output-file $$catalogue --locale $$(basename $$catalogue .po) \
			--no-fuzzy-matching --ignore-obsolete --no-wrap --ignore-pot-creation-date || exit 1; \
	done

# Every method through its page, or some: make sweep ONLY="cluster reduce"
sweep: $(INSTALLED)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tests.sweep $(ONLY)

# Contrast, names and roles on every page, in both themes. It needs npm, to fetch axe-core.
accessibility: $(INSTALLED)
	npm install --silent --no-save --prefix .venv/axe axe-core@4.14.1
	$(BIN)/python -m tests.accessibility .venv/axe/node_modules/axe-core/axe.min.js

# Many more damaged files than the tests try.
fuzz: $(INSTALLED)
	$(BIN)/python -m tests.fuzz

# The default set, which takes under half an hour, or whole groups: make bench GROUP="peers waiting"
bench: $(INSTALLED)
	$(BIN)/pip install --quiet -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(GROUP)

$(INSTALLED): requirements.txt pyproject.toml
	@test -n "$(PYTHON)" || { echo "TextLab needs Python 3.11, 3.12 or 3.13, and found none of them." \
		"Install one from python.org, or name it: make run PYTHON=/path/to/python"; false; }
	$(PYTHON) -m venv .venv
# On Linux, PyTorch's usual build brings 4 GB of GPU libraries. uv knows where the build without them is.
ifeq ($(shell uname -s)$(shell command -v nvidia-smi),Linux)
	@$(BIN)/pip install --quiet --no-compile --no-deps "$(TORCH)+cpu" 2> /dev/null \
		|| { $(BIN)/pip install --quiet uv \
			&& $(BIN)/uv pip install --python $(BIN)/python --no-deps --torch-backend cpu "$(TORCH)"; } \
		|| echo "PyTorch's small build could not be fetched, so the usual one is installed."
endif
	$(BIN)/pip install --quiet --no-compile -r requirements.txt --editable .
	touch $@
