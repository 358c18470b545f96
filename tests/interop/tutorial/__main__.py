"""Follows docs/tutorial.md from start to end, with real Spark, Polars and an S3 store."""

import argparse
import contextlib
import os
import pathlib
import sys
import tempfile

from tests.docs import tutorial
from tests.interop import java, packages
from tests.interop.scan import stores
from tests.interop.spark import JVM_OPTIONS
from tests.interop.tally import Tally
from tests.support.server import running_server

POLARS = "polars==2.2.0", "deltalake==1.7.0", "pyarrow"
# Cached jars replace this setting, so that Spark downloads nothing.
DOWNLOAD = f"spark.jars.packages              {packages.DELTA_SPARK}\n"
LOCAL_SPARK = f"""
spark.master local[1]
spark.ui.enabled false
spark.driver.host 127.0.0.1
spark.driver.extraJavaOptions {JVM_OPTIONS.replace("-Xms2g", "")}
spark.databricks.delta.snapshotPartitions 1
spark.hadoop.deltapolicy.deadline 1m
"""


def follow(tally, folder, jar, running):
    delta = packages.jars(packages.DELTA_SPARK)
    jars = [*(each for each in delta if each.name.startswith(("delta-", "unity"))), jar]
    polars = packages.python_with(*POLARS)
    port, _ = running.enter_context(stores.seaweedfs(folder / "store"))
    os.environ["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{port}"
    os.environ["PATH"] = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    for step in tutorial.steps():
        if not isinstance(step, tutorial.File):
            with tally.check(step.line):
                step.line = step.line.replace("-- python", f"-- {polars}")
                step.check(folder, JAR=",".join(map(str, jars)), PYSPARK_PYTHON=sys.executable)
            continue
        if step.name == "spark.conf":
            assert DOWNLOAD in step.text, "the page names another release of Delta"
            server = running.enter_context(running_server(f"--policy={folder}/policy.yaml"))
            step.text = step.text.replace(DOWNLOAD, "") + LOCAL_SPARK
            step.text = step.text.replace("127.0.0.1:50051", server.address)
        step.write(folder)


def main():
    parser = argparse.ArgumentParser(prog="tests/interop/run tutorial", description=__doc__)
    parser.add_argument("--jar", type=pathlib.Path, help="use this jar, and do not build it")
    jar = parser.parse_args().jar or java.shaded_jar()
    tally = Tally()
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as running:
        follow(tally, pathlib.Path(scratch).resolve(), jar.resolve(), running)
    return tally.finish()


sys.exit(main())
