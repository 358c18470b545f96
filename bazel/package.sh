#!/usr/bin/env bash
# Packs the programs and the libraries that they need into dist/: ./bazelw run //bazel:package
# Given a folder, it leaves them there instead, for the wheel.
set -euo pipefail
version="$(server/delta-policy-server --version | cut -d' ' -f2)"
name="delta-policy-$version-linux-x86_64"
stage="$(mktemp -d)"
trap 'rm -rf "$stage"' EXIT
here="$(dirname "$(realpath "$0")")"
toolchain="$(realpath "$CONDA_PREFIX")"

install -D -t "$stage/$name/bin" server/delta-policy-server client/delta-policy{,-io,-s3} \
  client/unity/delta-policy-unity
# Everything but glibc comes from the toolchain.
ldd "$stage/$name"/bin/* | awk -v from="$toolchain/" 'index($3, from) == 1 { print $1, $3 }' |
  sort -u -k1,1 | while read -r soname path; do
  install -D "$path" "$stage/$name/lib/$soname"
done
# The libraries look beside themselves already.
# shellcheck disable=SC2016
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$stage/$name"/bin/*
if ldd "$stage/$name"/bin/* | grep -F -e "$toolchain/" -e "not found"; then
  echo "the libraries above are not in the package" >&2
  exit 1
fi

python "$here/licenses.py" "$toolchain" "$stage/$name/lib" >"$stage/$name/THIRD_PARTY_LICENSES"

if [[ $# -gt 0 ]]; then
  mv -t "$1" "$stage/$name"/*
  exit
fi
install -m 644 -t "$stage/$name" LICENSE README.md
mkdir -p "$BUILD_WORKSPACE_DIRECTORY/dist"
tar -C "$stage" --owner=0 --group=0 -czf "$BUILD_WORKSPACE_DIRECTORY/dist/$name.tar.gz" "$name"
echo "dist/$name.tar.gz"
