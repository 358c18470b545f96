# The toolchain and libraries that bazelw installs, each as name=version=build.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - bazel=7.7.1=hb33958a_1
  - gxx_linux-64=16.2.0=h23aca61_2
  - sysroot_linux-64=2.34=h087de78_3
  - binutils_linux-64=2.46.1=default_h4852527_103
  - patchelf=0.19.2=hee9eb32_0
  # Libraries
  - cli11=2.7.2=h54a6638_1
  - googleapis-common-protos=1.75.5=pyh5ded981_0
  - libabseil=20260107.1=cxx17_h7b12aa8_0
  - libarrow=24.0.0=h3e48024_9_cpu
  - libgrpc=1.78.1=h1d1128b_0
  - libparquet=24.0.0=h7376487_9_cpu
  - libprotobuf=6.33.5=h538a264_2
  - libutf8proc=2.11.3=hfe17d71_0
  - mimalloc=3.4.1=h54a6638_0
  - openssl=3.6.5=h781a0a9_0
  - prometheus-cpp=1.3.0=h26ae035_1
  - re2=2025.11.05=h5301d42_1
  - simdjson=4.6.11=h4dbf13b_0
  - yaml-cpp=0.8.0=h54a6638_1
  # Tests
  - benchmark=1.9.5=hecca717_0
  - gmock=1.17.0=ha770c72_1
  - grpcio=1.78.1=py312h39ee1c6_0
  - grpcio-tools=1.78.1=py312h871cee9_0
  - grpcurl=1.9.3=ha8f183a_1
  - gtest=1.17.0=h84d6215_1
  - nginx=1.31.1=h18e71d9_0
  - pytest=9.1.1=pyhc364b38_2
  - python=3.12.15=h5f976f7_2_cpython
  - rapidcheck=2023.4.13=hb700be7_4
