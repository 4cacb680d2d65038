# Builds the book from its records, checks it in a browser, and publishes main on GitHub Pages.
# In the repository's settings, Pages must have "GitHub Actions" as its source.
name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    env:
      CONDA: micromamba # the runner's own value is a folder, which the Makefile would try to run
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: make book
      - run: make check-book
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _build/html

  publish:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
