"""Prints the licences of the libraries that the programs contain or load.

licenses.py TOOLCHAIN FOLDER, where FOLDER has the shared libraries that were taken from TOOLCHAIN.
"""

import json
import pathlib
import sys
from typing import Any

HEADER_ONLY = {"cli11", "libboost-headers", "nlohmann_json"}


def licence_files(package: dict[str, Any]) -> list[pathlib.Path]:
    unpacked = pathlib.Path(package["extracted_package_dir"])
    if not unpacked.is_dir():
        sys.exit(
            f"{unpacked} is gone, with its licences. Delete {sys.argv[1]} to install it again."
        )
    # GCC's libraries keep theirs under share/.
    found = (file for top in ("info", "share") for file in unpacked.glob(f"{top}/licenses/**/*"))
    return sorted(filter(pathlib.Path.is_file, found))


def main() -> None:
    toolchain, folder = map(pathlib.Path, sys.argv[1:])
    paths = {f"lib/{library.name}" for library in folder.iterdir()}
    print("Delta Policy comes with these libraries, as conda-forge builds them.")
    for record in sorted(toolchain.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        if package["name"] not in HEADER_ONLY and paths.isdisjoint(package["files"]):
            continue
        print(f"\n\n==== {package['name']} {package['version']}: {package['license']}")
        for text in licence_files(package):
            print(f"\n{text.read_text(errors='replace')}")


if __name__ == "__main__":
    main()
