#!/usr/bin/env bash
# Generates the package gen/deltapolicy/v1 of this module. Needs protoc on PATH; go.mod pins the
# plugins.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
root=../../../proto
module="$(go list -m)"
mapfile -t protos < <(find "$root" -name '*.proto' -printf '%P\n')
options=paths=source_relative
for proto in "${protos[@]}"; do
  options+=",M$proto=$module/gen/$(dirname "$proto")"
done
rm -rf gen
mkdir gen
protoc -I "$root" \
  --plugin=protoc-gen-go="$(go tool -n protoc-gen-go)" --go_out=gen --go_opt="$options" \
  --plugin=protoc-gen-go-grpc="$(go tool -n protoc-gen-go-grpc)" --go-grpc_out=gen \
  --go-grpc_opt="$options" "${protos[@]}"
