load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@delta_policy//bazel:proto.bzl", "cc_proto")

package(default_visibility = ["//visibility:public"])

exports_files(glob(["bin/*"]) + ["prefix.txt"])

cc_library(name = "absl", linkopts = %{absl}, deps = ["@delta_policy//bazel:absl_shims", "@delta_policy//bazel/prelude:libraries"])
cc_library(name = "protobuf", linkopts = ["-lprotobuf", "-lutf8_validity"], deps = [":absl"])
cc_library(name = "grpc++", linkopts = ["-lgrpc++", "-lgrpc", "-lgpr"], deps = [":protobuf"])
cc_library(name = "gtest", linkopts = ["-lgmock", "-lgtest"], deps = [":protobuf", "@delta_policy//bazel/prelude:tests"])
cc_library(name = "gtest_main", linkopts = ["-lgmock_main"], deps = [":gtest"])
cc_library(name = "aws_s3", linkopts = ["-laws-cpp-sdk-s3", "-laws-cpp-sdk-core", "-laws-crt-cpp"])
cc_library(name = "azure_blobs", linkopts = ["-lazure-storage-blobs", "-lazure-storage-common", "-lazure-identity", "-lazure-core"])
cc_library(name = "benchmark", linkopts = ["-lbenchmark"])
cc_library(name = "simdjson", linkopts = ["-lsimdjson"])
cc_library(name = "boost", deps = [":ssl"])
cc_library(name = "cli11")
cc_library(name = "crypto", linkopts = ["-lcrypto"])
cc_library(name = "curl", linkopts = ["-lcurl"])
cc_library(name = "google_cloud", linkopts = ["-l:libgoogle_cloud_cpp_rest_internal.so.3", "-l:libgoogle_cloud_cpp_common.so.3"])
cc_library(name = "ssl", linkopts = ["-lssl"], deps = [":crypto"])
cc_library(name = "icu", linkopts = ["-licuuc"])
cc_library(name = "nlohmann_json")
cc_library(name = "mimalloc", linkopts = ["-Wl,--push-state,--no-as-needed,-lmimalloc,--pop-state"])
cc_library(name = "parquet", linkopts = ["-lparquet", "-larrow"])
cc_library(name = "prometheus", linkopts = ["-lprometheus-cpp-core"])
cc_library(name = "rapidcheck", linkopts = ["-lrapidcheck"])
cc_library(name = "re2", linkopts = ["-lre2"], deps = [":absl"])
cc_library(name = "uriparser", linkopts = ["-luriparser"])
cc_library(name = "utf8proc", linkopts = ["-lutf8proc"])
cc_library(name = "yaml-cpp", linkopts = ["-lyaml-cpp"])
cc_library(name = "zlib", linkopts = ["-lz"])

# Linked whole, so that reflection can describe error details to grpcurl.
cc_proto(name = "google_rpc", srcs = glob(["google/rpc/*.proto"]), alwayslink = True)

cc_toolchain_config(
    name = "config",
    abi_libc_version = "local",
    abi_version = "local",
    compile_flags = %{compiler_flags} + ["-isystem", "%{prefix}/include", "-Wall", "-Wextra", "-Werror", "-idirafter", "bazel/prelude", "-include", "prelude.h", "-DPROTOBUF_USE_DLLS", "-fno-omit-frame-pointer", "-DCONDA_ENV_HASH=%{hash}"],
    compiler = "%{compiler_name}",
    coverage_compile_flags = ["--coverage"],
    coverage_link_flags = ["--coverage"],
    cpu = "k8",
    # Not the whole prefix: the execution root lies in it, and Bazel ignores edits to system headers.
    cxx_builtin_include_directories = depset([
        "%{prefix}/include",
        "%{prefix}/lib",
        "%{prefix}/x86_64-conda-linux-gnu",
        "%{compiler_root}/include",
        "%{compiler_root}/lib",
    ]).to_list(),
    cxx_flags = ["-std=c++20"],
    dbg_compile_flags = ["-g"],
    host_system_name = "local",
    link_flags = %{compiler_flags} + ["-L%{prefix}/lib", "-Wl,-rpath,%{prefix}/lib", "-Wl,--as-needed", "-Wl,-z,relro,-z,now", "-pthread"],
    link_libs = ["-lstdc++", "-lm"],
    opt_compile_flags = ["-O2", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"],
    opt_link_flags = ["-Wl,--gc-sections"],
    supports_start_end_lib = False,
    target_libc = "local",
    target_system_name = "local",
    tool_paths = {
        "ar": "%{tool}ar",
        "cpp": "%{tool}cpp",
        "dwp": "/bin/false",
        "gcc": "%{compiler}",
        "gcov": "%{tool}gcov",
        "ld": "%{tool}ld",
        "llvm-cov": "/bin/false",
        "nm": "%{tool}nm",
        "objcopy": "%{tool}objcopy",
        "objdump": "%{tool}objdump",
        "strip": "%{tool}strip",
    },
    toolchain_identifier = "conda",
)

filegroup(name = "empty")

filegroup(name = "compiler_files", srcs = ["@delta_policy//bazel/prelude:prelude.h"])

cc_toolchain(
    name = "cc",
    all_files = ":compiler_files",
    compiler_files = ":compiler_files",
    dwp_files = ":empty",
    linker_files = ":empty",
    objcopy_files = ":empty",
    strip_files = ":empty",
    supports_param_files = True,
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    toolchain = ":cc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
