"""Shorthands for this project's kinds of target."""

_TEST_FILES = ["*_test.cc", "test_*"]

def folder_library(name, files = ["*.cc", "*.h", "*.inc"], exclude = [], generated = [], **kwargs):
    """A library of the folder's sources, compiled as one translation unit.

    Files compiled apart would each parse the same headers and instantiate the same templates, which
    takes most of their time. So names in anonymous namespaces must be unique within a folder.

    Args:
      name: the cc_library to define.
      files: globs of its sources and headers.
      exclude: globs of files to leave out, besides the tests.
      generated: generated files that the sources include.
      **kwargs: passed to cc_library.
    """
    files = native.glob(files, exclude = exclude + _TEST_FILES, allow_empty = True)
    includes = ["'#include \"%s/%s\"'" % (native.package_name(), each) for each in files if each.endswith(".cc")]
    native.genrule(
        name = name + "_unit",
        outs = [name + ".unit.cc"],
        cmd = "printf '%%s\\n' %s > $@" % " ".join(includes),
    )
    native.cc_library(
        name = name,
        srcs = [name + ".unit.cc"] + generated,
        hdrs = [each for each in files if each.endswith(".h")],
        textual_hdrs = [each for each in files if not each.endswith(".h")],
        # GCC takes an included source for a header, whose types several units might share.
        copts = ["-Wno-subobject-linkage"] + kwargs.pop("copts", []),
        **kwargs
    )

def unit_test(name, deps, **kwargs):
    """One GoogleTest binary of the folder's tests."""
    native.cc_test(
        name = name,
        size = "small",
        srcs = native.glob(_TEST_FILES, allow_empty = True),
        # Optimizing assertion macros takes longer than running them.
        copts = ["-O0"],
        deps = deps + ["@conda//:gtest_main"],
        **kwargs
    )

def pytest(name, data = [], size = "medium", **kwargs):
    """Runs <name>.py under the toolchain's pytest, with both binaries at hand."""
    native.sh_test(
        name = name,
        size = size,
        srcs = ["//bazel:pytest.sh"],
        args = ["$(location %s.py)" % name],
        data = data + [name + ".py", "//tests:support", "@conda//:prefix.txt"],
        **kwargs
    )

def embedded_text(name, src):
    """Makes <name>.inc, the text of `src` as a C++ string literal."""
    native.genrule(
        name = name,
        srcs = [src],
        outs = [name + ".inc"],
        cmd = "{ printf 'R\"embedded('; cat $<; echo ')embedded\"'; } > $@",
    )
