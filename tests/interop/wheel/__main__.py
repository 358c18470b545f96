"""Builds the wheel from a clone of HEAD, installs it in each documented way, and uses it.

run wheel [--wheel FILE]: with a built wheel, it leaves out the checks that would build one.
"""

import argparse
import pathlib
import sys
import tempfile

from tests.interop.tally import Tally
from tests.interop.wheel import installed, repository
from tests.interop.wheel.installed import run
from tests.support.server import ROOT


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--wheel", type=lambda name: pathlib.Path(name).resolve())
    built = parser.parse_args().wheel
    tally = Tally()
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        clone, user = folder / "clone", folder / "user"
        user.mkdir()
        run(folder, "git", "clone", "--quiet", ROOT, clone)
        if not built:
            run(clone, sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", "dist", ".")
        (wheel,) = [built] if built else clone.glob("dist/*.whl")

        with tally.check("a manylinux wheel under 100 MB"):
            assert wheel.name.endswith("-py3-none-manylinux_2_34_x86_64.whl"), wheel
            assert wheel.stat().st_size < 100e6, wheel.stat().st_size
        with tally.check("the wheel replaces the plain client"):
            installed.install(user, clone / "client/python", "deltalake==1.6.3")
            run(user, "venv/bin/pip", "install", wheel)
            installed.check_commands(user)
        with tally.check("no library comes from the toolchain"):
            installed.check_libraries(user)
        with tally.check("Python, with no server"):
            installed.check_python(user)
        with tally.check("Spark, with spark_conf"):
            installed.check_spark(user)
        with tally.check("pre-commit"):
            repository.check_hooks(folder / "hooks", clone, user / "venv/bin" if built else None)
        with tally.check("the action"):
            repository.check_action(folder / "action", clone, wheel)
        with tally.check("the plain client replaces the wheel"):
            run(user, "venv/bin/pip", "install", clone / "client/python")
            assert not [*user.glob("venv/bin/delta-policy*"), *user.glob("venv/**/*.jar")]
        for source in () if built else (clone, f"git+{clone.as_uri()}"):
            with tally.check(f"pip install {source}"):
                installed.install(user, source)
                installed.check_commands(user)
                installed.check_libraries(user)
    return tally.finish()


sys.exit(main())
