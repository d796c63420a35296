name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95.0 --profile minimal --component rustfmt,clippy
      - uses: mamba-org/setup-micromamba@v3
      - run: bash .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
      - uses: actions/upload-pages-artifact@v5
        with:
          path: book

  reader:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: cargo run -p ch03-kernels
      - run: cargo test
      - run: cargo lab setup
      - run: cargo lab doctor
      - name: The tests that need the kernel tools
        run: cargo test --package lab --package kernel-tests
      - name: The book, with its explorers
        shell: bash
        run: |
          cargo book build
          if grep -q '"explorer unbuilt"' book/index.html; then exit 1; fi
      - name: Edit a lab, wrongly and then rightly
        shell: bash
        run: bash .ci/edited-lab

  publish:
    if: github.event_name == 'push'
    needs: [checks, reader]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
