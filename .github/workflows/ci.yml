name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      # The test of the upgrade builds the last release from the history.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0

      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none

      # The image has PGDG's server but not its apt source, and Ubuntu's own
      # headers and PostGIS do not install beside that server.
      - name: Add PostgreSQL's apt repository
        run: sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y

      # Other versions lay out and judge the same code differently.
      - name: Use version 14 of clang-format and clang-tidy
        run: |
          sudo apt-get install --yes clang-format-14 clang-tidy-14
          sudo ln -sf /usr/lib/llvm-14/bin/clang-{format,tidy} /usr/local/bin

      - run: .ci/run
