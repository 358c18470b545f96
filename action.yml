name: Delta Policy
description: Installs Delta Policy, and checks migrations of Delta Lake tables before they run.
inputs:
  migrations:
    description: Scripts, notebooks or folders, one on each line. Empty only installs.
    default: migrations
  policy:
    description: The policy file.
    default: ""
  args:
    description: Further arguments of check-sql, one on each line, such as --var=env=prod.
    default: ""
  wheel:
    description: The path or URL of a built wheel. Without one, the action compiles its own source.
    default: ""
runs:
  using: composite
  steps:
    - name: Install Delta Policy
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: |
        home="$RUNNER_TEMP/delta-policy"
        python3 -m venv "$home/venv"
        # The commands need no Python package.
        "$home/venv/bin/pip" install --quiet --no-deps "${WHEEL:-$GITHUB_ACTION_PATH}"
        # Apart from the venv's python, which would hide the job's own.
        mkdir -p "$home/bin"
        ln -sf "$home"/venv/bin/delta-policy* "$home/bin"
        echo "$home/bin" >> "$GITHUB_PATH"
    - name: Check migrations
      if: inputs.migrations != ''
      shell: bash
      env:
        MIGRATIONS: ${{ inputs.migrations }}
        POLICY: ${{ inputs.policy }}
        ARGS: ${{ inputs.args }}
      run: |
        mapfile -t arguments < <(printf '%s\n' "$MIGRATIONS" "$ARGS" | grep .)
        delta-policy check-sql "${arguments[@]}" ${POLICY:+--policy "$POLICY"} --annotations github
