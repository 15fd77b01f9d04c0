PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Each of these files marks an install as done, so later runs start at once and need no network.
RUNTIME := .venv/runtime-installed
DEV := .venv/dev-installed
PYTEST := $(BIN)/pytest -n auto --dist worksteal
# Tests that need no more than SQLite and Chromium.
ANYWHERE := not (postgres or hosting or disk or browsers or windows or container)

.PHONY: run windows test test-long test-postgres test-hosting test-disk test-browsers test-windows test-container \
	check bench screenshots browser

run: $(RUNTIME)
	@exec $(BIN)/python manage.py serve

# Writes dist/Jousting-windows.zip. It needs micromamba and mingw-w64's gcc on PATH.
windows: $(DEV)
	$(BIN)/python -m deploy.windows.build

test: $(DEV) browser
	$(PYTEST) -m "$(ANYWHERE) and not long"

# Whole nights, sweeps of every page or case, and servers that are killed again and again.
test-long: $(DEV) browser
	$(PYTEST) -m "$(ANYWHERE) and long"

# The database tests again, and those that only make sense there, on a throwaway PostgreSQL.
test-postgres: $(DEV) browser
	$(BIN)/python -m tests.postgres $(PYTEST) -m "(database or postgres) and not (hosting or disk)" --ignore tests/browser

# Installs the package as a host would, and puts Caddy in front of it. It needs a package index and `caddy` on PATH.
test-hosting: $(DEV)
	$(BIN)/pytest -n auto -m hosting tests/jousting_site tests/deploy

# Fills a small tmpfs under each database. Mounting one needs root.
test-disk: $(DEV)
	$(BIN)/pytest -n auto -m disk tests/jousting_site

# A bout in WebKit and in Firefox. It needs WebKitWebDriver, Xvfb, Firefox and geckodriver on PATH: see .ci/run.
test-browsers: $(DEV)
	$(BIN)/pytest -m browsers tests/browser/test_other_browsers.py

# Builds the zip, and double-clicks it under Wine. It needs what `make windows` does, and Wine, Xvfb and xdotool.
test-windows: $(DEV)
	$(BIN)/pytest -m windows tests/deploy

# Builds the image and runs it behind Caddy. It needs root, buildah, mmdebstrap, docker-compose and caddy.
test-container: $(DEV)
	$(BIN)/pytest -m container tests/deploy

check: $(DEV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/djlint templates --lint
	$(BIN)/lint-imports --no-logo
	@# Both of these load the settings, which would otherwise open the developer's own data folder.
	export JOUSTING_DATA="$(CURDIR)/.venv/check-data" DATABASE_URL= \
		&& $(BIN)/mypy && $(BIN)/python manage.py makemigrations --check --dry-run

bench: $(DEV)
	@$(BIN)/python -m tests.bench

screenshots: $(DEV) browser
	$(BIN)/python -m tests.browser.screenshots

browser: $(DEV)
	@if command -v chromium || command -v chromium-browser || command -v google-chrome; then :; \
	elif [ "$$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq chromium; \
	else $(BIN)/playwright install chromium; fi

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Jousting needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(RUNTIME): requirements.txt | $(BIN)/pip
	@echo "Installing what the site needs. This happens once."
	@$(PIP) -r requirements.txt
	@touch $@

# The pip that comes with Python 3.11 cannot read a dependency group by itself.
$(DEV): pyproject.toml $(RUNTIME)
	@echo "Installing the tools for tests and checks."
	@$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("$<", "rb"))["dependency-groups"]["dev"], sep="\n")' > .venv/dev.txt
	@$(PIP) -r requirements.txt -r .venv/dev.txt
	@touch $@
