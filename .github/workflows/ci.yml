name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    name: Node ${{ matrix.node }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The conformance suite needs Node 22 or later, so the other job runs it.
          - node: 20
            flags: --no-conformance
          - node: 24
            flags: ""
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      # .ci/run installs Debian's Chromium. Ubuntu's is a snap.
      image: node:${{ matrix.node }}-bookworm
      # Tests check that child processes are gone, which takes an init that reaps them.
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Let root use the checkout, which belongs to the runner's user
        run: git config --system --add safe.directory '*'
      - run: .ci/run ${{ matrix.flags }}
