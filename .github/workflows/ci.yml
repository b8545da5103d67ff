name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 40
    steps:
      - name: Install what checking out needs
        run: apt-get -qq update && apt-get -qq -y install bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: ./bootstrap test
        env:
          TEST_CONFIGS: clang+emu

  # Set the repository variable GPU_RUNNER to true once a runner has the label gpu. Pull requests
  # stay off it, since they can come from anyone.
  gpu:
    if: github.event_name == 'push' && vars.GPU_RUNNER == 'true'
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: ./bootstrap test
        env:
          TEST_CONFIGS: nvcc+emu nvcc+cuda
