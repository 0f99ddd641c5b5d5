name: test

on:
  push:
    branches: [main]
  pull_request:
  # The text of MIR drifts, so beta is tried even when nothing has changed here.
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        rust: [stable]
        include:
          - os: ubuntu-latest
            rust: beta
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: ${{ matrix.rust }}
      RUN_SLOW_TESTS: "1"
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust, and BOJ's compilers
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy --no-self-update
          for pair in BOJ_RUSTC:2021 BOJ_2024_RUSTC:2024; do
            version=$(bash .ci/boj-version "${pair#*:}")
            rustup toolchain install "$version" --profile minimal --no-self-update
            echo "${pair%:*}=$(rustup which --toolchain "$version" rustc)" >> "$GITHUB_ENV"
          done
      - run: cargo test --workspace --locked --no-fail-fast
