#!/usr/bin/env bash
# Builds the programs and the jar for the wheel: wheel_contents.sh FOLDER VERSION
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root="$PWD"
source bazel/environment.sh

if [[ -z "${DELTA_POLICY_BINARIES:-}" ]]; then
  # pip may delete this checkout, and Bazel's server would outlive it.
  trap './bazelw shutdown' EXIT
  ./bazelw build //server //client //client/unity
fi
(cd "${DELTA_POLICY_BINARIES:-bazel-bin}" && "$root/bazelw" exec "$root/bazel/package.sh" "$1")

java="$(ensure_environment java bazel/java_environment.yml)"
# conda's JDK has its own roots, which lack any that the system adds for a proxy or mirror.
if [[ -r /etc/ssl/certs/java/cacerts ]]; then
  export MAVEN_OPTS="-Djavax.net.ssl.trustStore=/etc/ssl/certs/java/cacerts ${MAVEN_OPTS:-}"
fi
JAVA_HOME="$java/lib/jvm" PATH="$java/bin:$PATH" mvn --batch-mode --quiet -f client/java \
  --projects logstore --also-make -DskipTests package
cp "dist/delta-policy-logstore-$2.jar" "$1"
