"""Runs clang-tidy: tidy.py TOOLCHAIN CACHE [COMMIT]

With a commit, it checks the C++ that differs from it, and precompiled headers halve the time.
Without one it checks all of it, and with no such header, which finds a missing include too.
A file that passed is skipped until it, a header that it includes or the configuration changes.
"""

import concurrent.futures
import functools
import hashlib
import os
import pathlib
import re
import subprocess
import sys
import tempfile

TRIPLE = "x86_64-conda-linux-gnu"
GENERATED = [
    "bazel-bin",
    "bazel-bin/proto",
    "bazel-bin/server/reflection",
    "bazel-bin/external/conda",
]
SETTINGS = [".clang-tidy", ".ci/environment.yml", ".ci/tidy.py", "bazel/environment.yml"]


@functools.cache
def includes_of(path: pathlib.Path) -> list[pathlib.Path]:
    """The project's own and generated headers that a file names."""
    names = re.findall(r'^#include "(.+?)"', path.read_text(), re.MULTILINE)
    candidates = (pathlib.Path(root, name) for name in names for root in [".", *GENERATED])
    return [each for each in candidates if each.is_file()]


def all_read_for(source: pathlib.Path) -> set[pathlib.Path]:
    inputs, pending = set(), [source]
    while pending:
        if (path := pending.pop()) not in inputs:
            inputs.add(path)
            pending += includes_of(path)
    return inputs


def fingerprint(source: pathlib.Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(all_read_for(source) | set(map(pathlib.Path, SETTINGS))):
        digest.update(b"%s\0%s\0" % (bytes(path), path.read_bytes()))
    return digest.hexdigest()


def git_paths(*arguments: str) -> list[pathlib.Path]:
    listed = subprocess.check_output(["git", *arguments], text=True)
    return [pathlib.Path(name) for name in listed.splitlines()]


def covering_changes(sources: list[pathlib.Path], commit: str) -> list[pathlib.Path]:
    """The changed sources, and enough others that each changed header is read."""
    changed = set(git_paths("diff", "--name-only", "--no-renames", commit))
    if pathlib.Path(".clang-tidy") in changed:
        return sources
    chosen = [source for source in sources if source in changed]
    unread = changed.difference(*map(all_read_for, chosen))
    for source in sources:
        if covered := unread & all_read_for(source):
            chosen.append(source)
            unread -= covered
    return chosen


def flags_for(toolchain: str) -> list[str]:
    return [
        "-std=c++20",
        f"--target={TRIPLE}",
        f"--gcc-toolchain={toolchain}",
        f"--sysroot={toolchain}/{TRIPLE}/sysroot",
        "-DPROTOBUF_USE_DLLS",
        "-iquote.",
        *(f"-isystem{root}" for root in [f"{toolchain}/include", *GENERATED]),
    ]


def precompile(flags: list[str], scratch: str, name: str) -> list[str]:
    output = f"{scratch}/{name}.pch"
    header = ["-fpch-instantiate-templates", "-xc++-header", f"bazel/prelude/{name}.h"]
    subprocess.run(["clang++", "--no-default-config", *flags, *header, "-o", output], check=True)
    return [*flags, "-include-pch", output]


def check(cache: pathlib.Path, flags: list[str], source: pathlib.Path) -> bool:
    passed = cache / fingerprint(source)
    # The check without precompiled headers is the stricter one.
    if passed.exists() or (cache.with_name("all") / passed.name).exists():
        return True
    command = ["clang-tidy", "--quiet", str(source), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    passed.touch()
    return True


def main() -> int:
    toolchain, cache, *since = sys.argv[1:]
    sources = git_paths("ls-files", "*.cc")
    if since:
        sources = covering_changes(sources, since[0])
    passed = pathlib.Path(cache, "changed" if since else "all")
    passed.mkdir(parents=True, exist_ok=True)
    flags = test_flags = flags_for(toolchain)
    with (
        tempfile.TemporaryDirectory() as scratch,
        concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool,
    ):
        if since:
            precompiled = functools.partial(precompile, flags, scratch)
            flags, test_flags = pool.map(precompiled, ["libraries", "tests"])
        each = [test_flags if source.stem.endswith("_test") else flags for source in sources]
        results = list(pool.map(functools.partial(check, passed), each, sources))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
