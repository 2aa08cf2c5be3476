name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  ubuntu:
    name: The README's commands on Ubuntu
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/quickstart
      - run: scripts/test
      - name: The action
        uses: ./
        with:
          command: lint
          paths: testdata/samples
          revisions: ""

  homebrew:
    name: Plain make on macOS
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: scripts/quickstart

  build:
    name: Build the releases
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      # The container's root does not own the workspace, and checkout's own exception ends with its step.
      - name: Trust the workspace
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ~/.cache/tmrender-release
          key: libraries-${{ hashFiles('packaging/release/**') }}
          restore-keys: libraries-
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: releases
          path: build/release

  test:
    name: Run ${{ matrix.target }}
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - {target: linux-x86_64, runner: ubuntu-24.04}
          - {target: linux-aarch64, runner: ubuntu-24.04-arm}
          - {target: windows-x86_64, runner: windows-2025}
          - {target: macos-arm64, runner: macos-15}
          - {target: macos-x86_64, runner: macos-15-intel}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      # Some test files have odd line endings on purpose.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: releases
          path: build/release
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install numpy pillow
      - name: Check the program
        env:
          TARGET: ${{ matrix.target }}
          SUFFIX: ${{ runner.os == 'Windows' && '.exe' || '' }}
        run: |
          programs=(build/release/tmrender-*-"$TARGET"/tmrender"$SUFFIX")
          chmod +x "${programs[0]}"
          python tools/check-release "${programs[0]}"
