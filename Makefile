# Each target creates .venv when it is missing or stale. Pass options in ARGS: make run ARGS="--host 0.0.0.0"
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
SITE := $(VENV)/.site-installed
TOOLS := $(VENV)/.tools-installed
CATALOGUE := league/site/locale/ru/LC_MESSAGES/django
PEERS := $(VENV)/.peers-installed
NODE_BIN := .lint/node_modules/.bin
NODE_TOOLS := .lint/node_modules/.installed

.PHONY: run demo bench wheel try-wheel windows try-windows faults kept-backup test test-long browsers lint format messages constraints

run: $(SITE)
	@exec $(BIN)/trikon serve $(ARGS)

demo: $(SITE)
	@exec $(BIN)/trikon serve --demo $(ARGS)

# With bytecode kept, no worker or scratch site compiles the source again.
test: $(TOOLS)
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal $(ARGS)

# The same tests, with seeded runs and the walk of every page at their full length.
test-long: export LONG_TESTS = 1
test-long: test

# Both games in Chromium, Firefox and WebKit. docs/testing.md lists the programs that it needs on PATH.
browsers: $(TOOLS)
	THREE_BROWSERS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest tests/everywhere/test_three_browsers.py $(ARGS)

# Needs Node 18 or later and npm, as `format` does. No other target needs them.
lint: $(TOOLS) $(NODE_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NODE_BIN)/biome check --error-on-warnings
	$(NODE_BIN)/tsc --project .lint

bench: $(PEERS)
	@exec $(BIN)/python -m bench $(ARGS)

# Kills the site's parts while bots play. Needs PostgreSQL and Redis installed, or ARGS="--only embedded".
faults: $(TOOLS)
	@exec $(BIN)/python -m bench.faults $(ARGS)

wheel: $(SITE)
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .

# Installs the wheel with no test tools, and plays a night from there. Server mode needs DATABASE_URL.
try-wheel: $(TOOLS)
	$(BIN)/python -m tests.clean_install

# The installer, into dist/. Needs micromamba and NSIS.
windows: $(TOOLS)
	$(BIN)/python deploy/windows/build.py $(ARGS)

# Builds it uncompressed, and runs a club from it under Wine. LONG_TESTS= gives the short form.
try-windows: LONG_TESTS ?= 1
try-windows: $(TOOLS)
	WINE_TESTS=1 LONG_TESTS=$(LONG_TESTS) PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -s tests/deploy/test_windows.py $(ARGS)

# Run it once for each release: it adds a backup that every later release must open.
kept-backup: $(TOOLS)
	$(BIN)/python -m tests.league.backups.keeping

format: $(TOOLS) $(NODE_TOOLS)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NODE_BIN)/biome check --write

# Needs GNU gettext. Run it, translate what is new in django.po, and run it again.
messages: $(SITE)
	$(BIN)/trikon makemessages --locale ru --no-location --no-wrap --no-obsolete \
		$(addprefix --ignore ,tests bench docs examples deploy node_modules)
	msgcat --sort-output --no-wrap $(CATALOGUE).po --output-file $(CATALOGUE).po
	msgfmt --check-format --statistics $(CATALOGUE).po --output-file $(CATALOGUE).mo

# Pins what pyproject.toml needs, and nothing else. To upgrade a library, delete its pin first.
constraints: $(SITE)
	$(INSTALL) --dry-run --ignore-installed --report $(VENV)/needed.json ".[dev,bench]"
	$(BIN)/python .ci/pins $(VENV)/needed.json > constraints.txt

$(SITE): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Trikon needs Python 3.11 or later; name one, as in make run PYTHON=python3.12.")'
	@echo "Installing Trikon into $(VENV) ..." >&2
	@$(BIN)/python -m pip --version > /dev/null 2>&1 || $(PYTHON) -m venv $(VENV)
	@$(INSTALL) --editable .
	@touch $@

$(TOOLS): $(SITE)
	@echo "Installing the test tools into $(VENV) ..." >&2
	@$(INSTALL) --editable ".[dev]"
	@touch $@

$(PEERS): $(TOOLS)
	@echo "Installing the benchmarks' peers into $(VENV) ..." >&2
	@$(INSTALL) --editable ".[dev,bench]"
	@touch $@

$(NODE_TOOLS): .lint/package.json
	@command -v npm > /dev/null || { echo "Checking scripts and styles needs Node 18 or later and npm." >&2; exit 1; }
	@echo "Installing Biome and TypeScript into .lint/node_modules ..." >&2
	@cd .lint && npm install --loglevel error --no-package-lock --no-audit --no-fund --ignore-scripts
	@touch $@
