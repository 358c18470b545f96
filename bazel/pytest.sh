#!/usr/bin/env bash
# Runs pytest from the toolchain, inside a Bazel test.
set -euo pipefail
prefix="$(cat "$TEST_SRCDIR/conda/prefix.txt")"
export PATH="$prefix/bin:$PATH" PYTHONDONTWRITEBYTECODE=1 PYTHONNOUSERSITE=1
exec python -m pytest -q -p no:cacheprovider --import-mode=importlib \
  --basetemp="$TEST_TMPDIR/pytest" "$@"
