"""Reads docs/tutorial.md as steps, and takes them as its reader would."""

import dataclasses
import os
import pathlib
import re
import subprocess

from tests.support.server import CLI, ROOT

FOLDER = "/tmp/tutorial"
BLOCK = r"(?:(?:Save this as|Add this to) `(\S+)`:\n\n)?^```(\w+)\n(.*?)^```"


@dataclasses.dataclass
class File:
    name: str
    text: str

    def write(self, folder: pathlib.Path) -> None:
        """Adds to the file, if an earlier step made it."""
        with (folder / self.name).open("a") as file:
            file.write(self.text.replace(FOLDER, str(folder)))


@dataclasses.dataclass
class Command:
    line: str
    shown: str

    def check(self, folder: pathlib.Path, **variables: str) -> None:
        """It must print what the page shows, where `...` stands for any text."""
        ours = {"REPO": str(ROOT), "PATH": f"{CLI.parent}:{os.environ['PATH']}"}
        result = subprocess.run(
            ["bash", "-c", self.line],
            cwd=folder,
            env=os.environ | ours | variables,
            capture_output=True,
            text=True,
            timeout=600,
        )
        printed = result.stdout.replace(str(folder), FOLDER)
        pattern = ".*".join(map(re.escape, self.shown.split("...")))
        matches = re.fullmatch(pattern, printed, re.DOTALL)
        assert matches and not result.stderr, f"{self.line} printed:\n{printed}{result.stderr}"


def steps() -> list[File | Command]:
    """Blocks of `sh` install and start things, which is left to the caller."""
    found = []
    page = (ROOT / "docs/tutorial.md").read_text()
    for name, language, text in re.findall(BLOCK, page, re.MULTILINE | re.DOTALL):
        if name:
            found.append(File(name, text))
        elif language == "console":
            commands = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)
            found += [Command(*each) for each in commands]
        else:
            assert language == "sh", f"no step takes this block:\n{text}"
    return found
