# Every job calls a target that runs the same way on a developer's machine (docs/reproving.md).
name: check

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The sanitizers and the tests that trace a process need these.
      options: --cap-add=SYS_PTRACE --security-opt seccomp=unconfined
    timeout-minutes: 240
    env:
      GOAL: ${{ (github.event_name == 'push' || github.event_name == 'pull_request') && 'check' || 'check-full' }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: make deps
      - run: make -j"$(nproc)" "$GOAL"
      - uses: actions/upload-artifact@v4
        with:
          name: claims
          path: build/claims.json
          if-no-files-found: error

  proofs:
    name: ${{ matrix.backend }} on Coq 8.20
    runs-on: ubuntu-24.04
    container: debian:13
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        backend: [avx2, avx, aarch64, armv7, portable64, portable32]
    env:
      BACKEND: ${{ matrix.backend }}
    steps:
      - name: Install Coq and the assemblers
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git make gcc libc6-dev \
            coq libcoq-coqprime python3-pyelftools gcc-aarch64-linux-gnu gcc-arm-linux-gnueabihf
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: make -k -j"$(nproc)" proofs BACKEND="$BACKEND"
      - uses: actions/upload-artifact@v4
        with:
          name: claims-${{ matrix.backend }}
          path: |
            build/claims-partial.json
            build/coq/times.tsv
          if-no-files-found: error
