# Each target first creates or updates .conda/, with micromamba, mamba or conda.

CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda || echo "$${MAMBA_EXE:-$$CONDA_EXE}")
CHAPTERS ?= notebooks/*.ipynb
JOBS ?= 1
READY := .conda/.ready
PYTHON := .conda/bin/python

# Use this environment's packages and kernel, whatever else the user has installed.
export PATH := $(CURDIR)/.conda/bin:$(PATH)
export PYTHONNOUSERSITE := 1
export JUPYTER_PREFER_ENV_PATH := 1
unexport PYTHONPATH PYTHONHOME

.PHONY: book check-book figure test lint lab reproduce record renew quick

book: $(READY) ## Execute every chapter and write the book to _build/html
	rm -rf _build/html _build/.doctrees _build/jupyter_execute
	.conda/bin/jupyter-book build . --warningiserror --keep-going

check-book: $(READY) ## Check the built book in Chromium
	$(PYTHON) -m pytest --quiet tests/browser/check_book.py

figure: book ## Copy the front page's figure for the README
	cp "_build/html/$$(grep -om1 '_images/[^"]*png' _build/html/book/introduction.html | head -1)" \
		book/_static/headline.png

test: $(READY) ## Run the tests
	$(PYTHON) -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

quick: $(READY) ## Run the library's tests that need no large model or notebook
	$(PYTHON) -m pytest --quiet --numprocesses auto --maxprocesses 4 --dist worksteal \
		-m "not slow" $(addprefix --ignore tests/,cli experiments complexity/uniformity)

lint: $(READY) ## Check style, types, the workflow and the citation file
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy
	actionlint .github/workflows/*.yml
	$(PYTHON) -m check_jsonschema --builtin-schema citation-file-format CITATION.cff

lab: $(READY) ## Open the notebooks in JupyterLab
	$(PYTHON) -m jupyterlab --allow-root notebooks  # in a container, everyone is root

reproduce: $(READY) ## Compute everything anew, and report each difference from the records
	$(PYTHON) -m twistlib.results.reproducing $(CHAPTERS) --jobs $(JOBS) $(if $(PLAN),--plan) \
		--borrow $(BORROW) --except $(EXCEPT)

renew: $(READY) ## After a refactoring: check for drift, then vouch for the records
	$(PYTHON) -m pytest --quiet --numprocesses auto --maxprocesses 4 --forbid-skips -m drift
	$(PYTHON) -m twistlib.results.renewing $(CHAPTERS)

record: export TWISTLIB_RESULTS := $(CURDIR)/data/results
record: $(READY) ## Add to data/results what the chapters need and it lacks
	mkdir -p _build/recorded && for chapter in $(CHAPTERS); do \
		$(PYTHON) -m papermill "$$chapter" "_build/recorded/$${chapter##*/}" || exit 1; done

# conda-forge stands in for the default channels, since conda 26.7 takes `nodefaults` for a channel.
$(READY): environment.yml pyproject.toml .ci/finish-environment
	@test -n "$(CONDA)" || { echo "Install micromamba, mamba or conda first." >&2; exit 1; }
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 15))" 2> /dev/null || rm -rf .conda
	MAMBA_ALWAYS_YES=true CONDA_ALWAYS_YES=true CONDA_DEFAULT_CHANNELS=conda-forge "$(CONDA)" env \
		$$(test -d .conda && echo update || echo create) --prefix ./.conda --file environment.yml
	CONDA="$(CONDA)" bash .ci/finish-environment
	touch $@
