"""The code examples of the manual."""

import dataclasses
import os
import pathlib
import re
import subprocess

from tests.support.server import CLI, ROOT

# Where the manual's examples seem to run.
FOLDER = "/tmp/tutorial"


def blocks(page, language):
    text = (ROOT / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@dataclasses.dataclass
class Command:
    line: str
    shown: str

    def check(self, folder: pathlib.Path, **variables: str) -> None:
        """It must print what the page shows, where `...` stands for any text."""
        ours = {"REPO": str(ROOT), "PATH": f"{CLI.parent}:{os.environ['PATH']}"}
        result = subprocess.run(
            ["/bin/bash", "-c", self.line],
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


def commands_in(console: str) -> list[Command]:
    # A command goes on after a backslash, and on indented lines inside single quotes.
    line = r"((?:[^'\n\\]|\\\n?|'[^']*')*)"
    found = re.findall(rf"^\$ {line}\n((?:(?!\$ ).*\n)*)", console, re.MULTILINE)
    return [Command(*each) for each in found]


def commands_of(page) -> list[Command]:
    return [each for block in blocks(page, "console") for each in commands_in(block)]
