# shellcheck shell=bash
# Sourced by scripts that need a conda-forge environment in the user's cache.

DELTA_POLICY_CACHE="${DELTA_POLICY_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/delta-policy}"
_BAZEL_DIR="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"

say() { echo "delta-policy: $*" >&2; }

_install_with_rattler() {
  local venv="$DELTA_POLICY_CACHE/installer"
  if ! command -v python3 >/dev/null; then
    say "found none of micromamba, mamba, conda and python3 on PATH; install one of them"
    return 1
  fi
  say "no micromamba, mamba or conda on PATH; installing py-rattler in $venv"
  # Debian and Ubuntu ship venv without ensurepip, but an outer pip can fill a bare venv.
  if python3 -m venv --clear "$venv" >/dev/null 2>&1; then
    "$venv/bin/python" -m pip install --quiet "$_RATTLER" || return
  elif ! { python3 -m venv --clear --without-pip "$venv" &&
    python3 -m pip --python "$venv/bin/python" install --quiet "$_RATTLER"; }; then
    say "python3 has neither ensurepip nor pip; install python3-venv or micromamba"
    return 1
  fi
  "$venv/bin/python" "$_BAZEL_DIR/install_environment.py" "$@"
}
_RATTLER="py-rattler>=0.15,<1"

# _install PREFIX SPEC...
_install() {
  local prefix="$1" installer
  shift
  for installer in micromamba mamba conda; do
    if command -v "$installer" >/dev/null; then
      say "installing with $installer"
      MAMBA_ROOT_PREFIX="${MAMBA_ROOT_PREFIX:-$DELTA_POLICY_CACHE/mamba}" \
        "$installer" create --yes --prefix "$prefix" \
        --override-channels --channel conda-forge "$@" >"$prefix.log" 2>&1 && return
      # With --quiet, micromamba would hide why it failed too.
      tail -n 30 "$prefix.log"
      return 1
    fi
  done
  _install_with_rattler "$prefix" "$DELTA_POLICY_CACHE/packages" "$@"
}

# ensure_environment NAME FILE: prints the prefix of the environment that FILE pins, creating it
# on first use. The prefix is named for the pins, so checkouts with other pins do not disturb it.
ensure_environment() {
  local specs prefix
  mapfile -t specs < <(sed -n '/^dependencies:/,$s/^ *- *//p' "$2")
  prefix="$DELTA_POLICY_CACHE/$1-$(printf '%s\n' "${specs[@]}" | sha256sum | cut -c1-10)"
  if [[ ! -e "$prefix/.complete" ]]; then
    if [[ "$(uname -sm)" != "Linux x86_64" ]]; then
      say "the pinned packages are for Linux x86_64, and this is $(uname -sm)"
      return 1
    fi
    mkdir -p "$DELTA_POLICY_CACHE"
    (
      flock 9
      [[ -e "$prefix/.complete" ]] && exit
      say "creating the $1 environment from conda-forge in $prefix (first use only)"
      rm -rf "$prefix"
      _install "$prefix" "${specs[@]}" >&2 && touch "$prefix/.complete"
    ) 9>"$prefix.lock" || {
      say "could not create $prefix"
      return 1
    }
  fi
  echo "$prefix"
}
