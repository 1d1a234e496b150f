name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: npm test
      # These two run after a failure too, since each says something of its own about the system.
      - name: The packed package
        if: ${{ runner.os != 'Linux' && !cancelled() }}
        run: npx vitest run --project platforms test/platforms/package
      - name: The system's processes, watching, hooks and desktop
        if: ${{ runner.os != 'Linux' && !cancelled() }}
        run: node dist/cli.js selftest --system

  all:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # The system and platform suites install Debian's packages.
      image: node:20-bookworm
      # The tests mount disks and make namespaces, and their daemons need a parent that reaps them.
      options: --init --privileged
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - run: npm install --global npm@11
      - run: .ci/run
