"""The engine releases that the suite installs and runs, by the id of their profile."""

import dataclasses
import pathlib
import subprocess

from tests.interop import packages
from tests.interop.engines.catalog import TABLES
from tests.interop.engines.probe import Observation, load_observations
from tests.interop.engines.tables import write_table


@dataclasses.dataclass(frozen=True)
class Release:
    pins: tuple[str, ...]
    driver: str
    argument: str

    def observe(self, folder: pathlib.Path) -> dict[str, Observation]:
        """Runs the engine on fresh tables in this empty folder."""
        for table in TABLES:
            write_table(table, folder / table.name)
        module = f"tests.interop.engines.{self.driver}"
        command = [str(packages.python_with(*self.pins)), "-m", module, self.argument, str(folder)]
        # Engines log every refusal at length, so their output is shown only if they crash.
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{module} exited with {done.returncode}:\n{done.stderr[-4000:]}")
        return load_observations(folder)


_DELTA_RS_1_5 = ("deltalake==1.5.0", "pyarrow")
_DELTA_RS_1_6 = ("deltalake==1.6.3", "pyarrow")
_SPARK_3_5 = ("pyspark==3.5.7", "pyarrow")

RELEASES = {
    "delta-rs-python@1.5.0": Release(_DELTA_RS_1_5, "drive_delta_rs", "datafusion"),
    "delta-rs-python@1.6.3": Release(_DELTA_RS_1_6, "drive_delta_rs", "datafusion"),
    "delta-rs-python-pyarrow@1.5.0": Release(_DELTA_RS_1_5, "drive_delta_rs", "pyarrow"),
    "delta-rs-python-pyarrow@1.6.3": Release(_DELTA_RS_1_6, "drive_delta_rs", "pyarrow"),
    "delta-spark@3.3.2": Release(_SPARK_3_5, "drive_spark", "io.delta:delta-spark_2.12:3.3.2"),
    "delta-spark@4.4.0": Release(packages.SUITE_PACKAGES, "drive_spark", packages.DELTA_SPARK),
}
