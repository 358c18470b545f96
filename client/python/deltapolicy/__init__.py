"""A client of Delta Policy. The contract's messages are in deltapolicy.v1."""

from deltapolicy.client import DEFAULT_DEADLINE, Client
from deltapolicy.local_server import local
from deltapolicy.outcomes import CouldNotAsk, Denied, PolicyError
from deltapolicy.spark import spark_conf

__all__ = [
    "DEFAULT_DEADLINE",
    "Client",
    "CouldNotAsk",
    "Denied",
    "PolicyError",
    "local",
    "spark_conf",
]
