# What the interop suites, the examples and the benchmarks' peers run on.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - go-nocgo=1.26
  - maven=3.9
  - opa=1.17
  - openjdk=17
  - pip
  - python=3.11
