"""Generates the package deltapolicy.v1 from the contract, while the wheel is built."""

import pathlib
import shutil
import subprocess
import sys
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GenerateStubs(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        contract = pathlib.Path(__file__).resolve().parents[2] / "proto"
        self.folder = pathlib.Path(tempfile.mkdtemp())
        outputs = [f"--{kind}_out={self.folder}" for kind in ("python", "pyi", "grpc_python")]
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{contract}", *outputs]
        subprocess.run([*protoc, *contract.glob("deltapolicy/v1/*.proto")], check=True)
        (self.folder / "deltapolicy/v1/__init__.py").touch()
        build_data["force_include"][str(self.folder / "deltapolicy/v1")] = "deltapolicy/v1"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.folder)
