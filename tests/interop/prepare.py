"""What prepare.sh does once it has the suites' interpreter."""

import subprocess
import sys
import tempfile

from tests.interop import java, kernel, packages
from tests.interop.examples import build
from tests.interop.installs import schema
from tests.interop.scan import stores
from tests.support.server import ROOT


def fill_pips_cache() -> None:
    """The installs suite runs pip as a user does, and pip then finds its downloads in its cache."""
    with tempfile.TemporaryDirectory() as folder:
        wheel = [sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", folder]
        subprocess.run([*wheel, ROOT / "client/python", "deltalake==1.6.3"], check=True)


def main() -> None:
    java.build()
    packages.jars(packages.DELTA_SPARK)
    packages.jars(*kernel.KERNEL)
    build.download()
    stores.install_seaweedfs()
    fill_pips_cache()
    schema.validator()


if __name__ == "__main__":
    main()
