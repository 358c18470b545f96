# What builds the wheel's jar, each as name=version=build.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - maven=3.9.16=ha770c72_0
  - openjdk=17.0.18=h1602c4f_18
