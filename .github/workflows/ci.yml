name: CI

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
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo test --locked
      - name: Package
        if: runner.os != 'Windows'
        run: |
          cargo build --release --locked
          scripts/package "dist/mizi-$RUNNER_OS-$RUNNER_ARCH.tar.gz" target/release/mizi target/release/pbrain-mizi
      - uses: actions/upload-artifact@v4
        if: runner.os != 'Windows'
        with:
          name: ${{ matrix.os }}
          path: dist

  lint-and-package-for-windows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - run: .ci/run
      - run: scripts/package-windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist

  oldest-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Build with the rust-version of Cargo.toml
        run: |
          version=$(cargo metadata --no-deps --format-version 1 | jq --raw-output '.packages[0].rust_version')
          rustup toolchain install "$version" --profile minimal --no-self-update
          cargo "+$version" build --locked --all-targets

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, lint-and-package-for-windows, oldest-rust]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: scripts/check-tag "$GITHUB_REF_NAME"
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
