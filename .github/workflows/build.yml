# Tests on the three systems. For a tag such as v1.0.0, it also makes a release with archives and wheels,
# and publishes the playground if the repository's variable PUBLISH_PLAYGROUND is true. The environment github-pages must then allow tags.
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
  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mymindstorm/setup-emsdk@v14
        with:
          version: 4.0.9
      - run: rustup default 1.95 && rustup target add wasm32-unknown-emscripten && ./web.sh
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: target/web
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/web/site

  build:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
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
      - uses: actions/download-artifact@v4
        with:
          name: web
          path: target/web
      - if: runner.os != 'Linux'
        run: .ci/dist
      - if: runner.os == 'Linux'
        name: Build against glibc 2.28, so that the archive and the wheel run on older systems too
        run: |
          docker run --rm --user "$(id -u)" --volume "$HOME:$HOME" --env HOME --workdir "$PWD" quay.io/pypa/manylinux_2_28_x86_64 \
            bash -c 'PATH="$HOME/.cargo/bin:/opt/python/cp312-cp312/bin:$PATH" .ci/dist'
      - name: Test the wheel
        run: |
          python -m pip install pytest pygame-ce
          python -m pip install dist/*.whl
          pytest sdk/python/tests/test_libraries.py -k "not any_plugin"
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.system }}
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
          pattern: dist-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

  playground:
    if: startsWith(github.ref, 'refs/tags/') && vars.PUBLISH_PLAYGROUND == 'true'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
