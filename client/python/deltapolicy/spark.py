"""The settings that put a Spark session behind the gate."""

import os
import re

from deltapolicy import bundle
from deltapolicy.arguments import Value, texts
from deltapolicy.client import Client, Path
from deltapolicy.tables import absolute


def _key(name: str) -> str:
    """on_outage is onOutage, and tls_ca_file is tls.caFile. A dotted name stays as it is."""
    if "." not in name:
        name = re.sub(r"_([a-z])", lambda letter: letter[1].upper(), re.sub("^tls_", "tls.", name))
    return f"spark.hadoop.deltapolicy.{name}"


def spark_conf(
    target: str | Client, *, jar: Path | None = None, **settings: Value | os.PathLike[str]
) -> dict[str, str]:
    """To add to Delta's own settings before the session starts. Of a Client, it takes the address.

    `settings` are the jar's, such as `mode="report"` or `token_file=PATH`.
    """
    given = {"target": target.target if isinstance(target, Client) else target, **settings}
    return {
        "spark.jars": absolute(jar or bundle.jar()),
        "spark.plugins": "dev.deltapolicy.spark.DeltaPolicyPlugin",
        **texts(
            {_key(k): absolute(v) if isinstance(v, os.PathLike) else v for k, v in given.items()}
        ),
    }
