# What checks action.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7.12=h8bc977c_0
