"""Reads docs/tutorial.md as steps, and takes them as its reader would."""

import dataclasses
import pathlib
import re

from tests.docs.pages import FOLDER, Command, commands_in
from tests.support.server import ROOT

BLOCK = r"(?:(?:Save this as|Add this to) `(\S+)`:\n\n)?^```(\w+)\n(.*?)^```"


@dataclasses.dataclass
class File:
    name: str
    text: str

    def write(self, folder: pathlib.Path) -> None:
        """Adds to the file, if an earlier step made it."""
        with (folder / self.name).open("a") as file:
            file.write(self.text.replace(FOLDER, str(folder)))


def steps() -> list[File | Command]:
    """Blocks of `sh` install and start things, which is left to the caller."""
    found = []
    page = (ROOT / "docs/tutorial.md").read_text()
    for name, language, text in re.findall(BLOCK, page, re.MULTILINE | re.DOTALL):
        if name:
            found.append(File(name, text))
        elif language == "console":
            found += commands_in(text)
        else:
            assert language == "sh", f"no step takes this block:\n{text}"
    return found
