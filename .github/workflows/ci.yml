# Every job calls a script that also runs on a developer's machine, and that installs what it needs.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: debian:12
      # scripts/test-drivers mounts Rusticl's files in a namespace of its own.
      options: --init --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/run

  docs:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    container: debian:12
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: scripts/docs
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: build/site
          if-no-files-found: error

  windows:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: debian:12
      options: --init
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: scripts/test-windows
      - uses: actions/upload-artifact@v7
        with:
          name: windows
          path: build-windows/clarion-*.zip
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, docs, windows]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      # scripts/test-release mounts and enters minimal roots of Debian.
      options: --init --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: scripts/release
      # The container's /tmp is an overlay, and cannot be the upper layer of another.
      - run: TMPDIR=$RUNNER_TEMP scripts/test-release
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist/*
          if-no-files-found: error
