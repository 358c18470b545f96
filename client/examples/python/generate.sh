#!/usr/bin/env bash
# Generates the package deltapolicy.v1 beside this script. Needs requirements.txt installed.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
root=../../../proto
mapfile -t protos < <(find "$root" -name '*.proto')
rm -rf deltapolicy
python -m grpc_tools.protoc -I "$root" --python_out=. --pyi_out=. --grpc_python_out=. "${protos[@]}"
