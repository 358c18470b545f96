"""Prints the licences of the libraries that the programs contain or load.

licenses.py TOOLCHAIN FOLDER, where FOLDER has the shared libraries that were taken from TOOLCHAIN.
"""

import json
import pathlib
import sys

HEADER_ONLY = {"cli11", "libboost-headers", "nlohmann_json"}


def main() -> None:
    toolchain, folder = map(pathlib.Path, sys.argv[1:])
    paths = {f"lib/{library.name}" for library in folder.iterdir()}
    print("Delta Policy comes with these libraries, as conda-forge builds them.")
    for record in sorted(toolchain.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        if package["name"] not in HEADER_ONLY and paths.isdisjoint(package["files"]):
            continue
        print(f"\n\n==== {package['name']} {package['version']}: {package['license']}")
        texts = pathlib.Path(package["extracted_package_dir"]).glob("info/licenses/**/*")
        for text in sorted(filter(pathlib.Path.is_file, texts)):
            print(f"\n{text.read_text(errors='replace')}")


if __name__ == "__main__":
    main()
