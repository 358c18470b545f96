"""Creates a conda-forge environment without conda: PREFIX PACKAGE_CACHE SPEC..."""

import asyncio
import pathlib
import sys

import rattler


def match_spec(pin: str) -> str:
    """Rattler's spelling of conda's name, name=version or name=version=build."""
    name, *rest = pin.split("=")
    if len(rest) == 2:
        return f"{name} =={rest[0]} {rest[1]}"
    return f"{name} {rest[0]}.*" if rest else name


async def create(prefix: pathlib.Path, cache: pathlib.Path, specs: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [match_spec(pin) for pin in specs],
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    print(f"delta-policy: installing {len(records)} packages", file=sys.stderr)
    await rattler.install(records, prefix, cache_dir=cache, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), sys.argv[3:]))
