"""Adds the programs and the jar to the wheel, beside the stubs that the plain client has too."""

import os
import pathlib
import runpy
import subprocess
from typing import Any

_ROOT = pathlib.Path(__file__).resolve().parents[1]
_GenerateStubs: Any = runpy.run_path(str(_ROOT / "client/python/generate_stubs.py"))[
    "GenerateStubs"
]


class AddPrograms(_GenerateStubs):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise ValueError("the wheel cannot be installed as editable; leave out -e")
        super().initialize(version, build_data)
        programs = self.folder / "programs"
        programs.mkdir()
        # pip's build isolation would hide the packages of any other Python that the build runs.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        command = [_ROOT / "bazel/wheel_contents.sh", programs, self.metadata.version]
        subprocess.run(command, env=environment, check=True)
        for each in programs.iterdir():
            build_data["force_include"][str(each)] = f"deltapolicy_programs/{each.name}"
        # The toolchain's sysroot has glibc 2.34.
        build_data.update(pure_python=False, tag="py3-none-manylinux_2_34_x86_64")


def get_build_hook() -> type:
    return AddPrograms
