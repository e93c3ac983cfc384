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
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    # Debian, as root, so that .ci/run can install Chromium with apt. Ubuntu has it only as a snap.
    container:
      image: node:${{ matrix.node }}
      # Reaps the processes that the crash tests orphan.
      options: --init
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
