# The linters that .ci/run installs, apart from the toolchain so that users need not.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - buf=1.66.0=ha8f183a_0
  - buildifier=8.5.1=ha8f183a_0
  - clang-tools=22.1.0=default_h99862b1_0
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - mypy=2.3.0
  - ruff=0.16.9=hbcb56a7_0
  - shellcheck=0.11.0=ha770c72_1
