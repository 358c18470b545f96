"""Finds what the wheel brings and the plain client lacks."""

import importlib.util
import pathlib
import shutil

_INSTALL = "This is the plain client. Install the wheel, as docs/install.md shows"


def _folder() -> pathlib.Path | None:
    spec = importlib.util.find_spec("deltapolicy_programs")
    return pathlib.Path(spec.origin).parent if spec and spec.origin else None


def program(name: str, otherwise: str) -> str:
    """The wheel's copy, or else the one on PATH."""
    if folder := _folder():
        return str(folder / "bin" / name)
    if found := shutil.which(name):
        return found
    raise FileNotFoundError(f"{name} is not on PATH. {_INSTALL}, or {otherwise}.")


def jar() -> pathlib.Path:
    if folder := _folder():
        return next(folder.glob("*.jar"))
    raise FileNotFoundError(f"There is no jar. {_INSTALL}, or pass jar=PATH.")
