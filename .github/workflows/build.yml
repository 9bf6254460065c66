# Tests on the three systems. For a tag such as v1.0.0, it also makes a release with archives and wheels.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # What is built on an older Linux runs on the newer ones.
        system: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2

      - run: cargo test --workspace --locked --no-fail-fast

      - if: runner.os == 'Windows'
        name: Install zip, and link the C runtime in so that the archive needs nothing else
        run: |
          choco install --no-progress zip
          echo 'RUSTFLAGS=-C target-feature=+crt-static' >>"$GITHUB_ENV"
      - name: Build the archive
        run: mkdir dist && mv "$(./release.sh)" dist
      - name: Build and test the wheel
        run: |
          python -m pip install maturin pytest pygame-ce
          maturin build --release --manifest-path sdk/python/Cargo.toml --out dist
          python -m pip install dist/*.whl
          pytest sdk/python/tests/test_libraries.py -k "not any_plugin"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
