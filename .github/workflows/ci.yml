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
      - name: Wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir wheel-target
          manylinux: auto
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  lint-and-package-for-windows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - run: scripts/package-windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/*.*
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/web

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
          pattern: "{*-latest,windows}"
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  site:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: release
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
