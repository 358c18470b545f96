"""The plain client's version. It differs from the wheel's, so pip replaces one with the other."""

import pathlib
import re

_HEADER = (pathlib.Path(__file__).resolve().parents[2] / "lib/version.h").read_text()
__version__ = re.findall(r'kVersion = "([^"]+)"', _HEADER)[0] + "+client"
