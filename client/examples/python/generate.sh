#!/usr/bin/env bash
# Generates the package deltapolicy.v1 in gen, for PYTHONPATH. Needs requirements.txt installed.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
root=../../../proto
mapfile -t protos < <(find "$root" -name '*.proto')
rm -rf gen
mkdir gen
python -m grpc_tools.protoc -I "$root" --python_out=gen --pyi_out=gen --grpc_python_out=gen \
  "${protos[@]}"
