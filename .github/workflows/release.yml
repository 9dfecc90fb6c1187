name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:
    inputs:
      publish_studio:
        description: Publish the studio on GitHub Pages
        type: boolean
        default: false

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      # Tests compare text byte for byte, and scripts need their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: cargo test --workspace --locked
      - run: packaging/release command c npm godot
      - name: Build the static library for iOS
        if: runner.os == 'macOS'
        run: |
          rustup target add aarch64-apple-ios
          packaging/release --target aarch64-apple-ios c
      - uses: actions/upload-artifact@v4
        with:
          name: files-${{ runner.os }}
          path: target/dist

  # These two are the same for every platform: the Unity package holds the libraries of all.
  unity-and-studio:
    needs: package
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - uses: actions/download-artifact@v5
        with:
          pattern: files-*
          path: target/platforms
      - name: Pack the Unity package
        run: |
          tar -xzf target/platforms/files-Linux/lootc-*.tar.gz -C "$RUNNER_TEMP" --strip-components 1
          LOOTC="$RUNNER_TEMP/lootc" engines/unity/pack target/dist target/platforms/*/lootrt-[0-9]*.tar.gz
      - run: packaging/release studio
      - uses: actions/upload-artifact@v4
        with:
          name: files-any
          path: target/dist
      - if: inputs.publish_studio
        uses: actions/upload-pages-artifact@v4
        with:
          path: web/dist

  publish-studio:
    if: inputs.publish_studio
    needs: unity-and-studio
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
