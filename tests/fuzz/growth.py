"""Looks for requests whose time grows faster than their size.

Each seed gives one shape of request, which a real server answers at two sizes.
"""

import argparse
import json
import pathlib
import secrets
import sys
import tempfile
import time
from random import Random

import grpc

from tests.fuzz.shapes import POLICY, Shape
from tests.support.server import running_server
from tests.support.tables import request

SMALL, LARGE = 1000, 8000
# Sorting and cache misses make linear work up to about twice as dear at the larger size.
MOST_GROWTH = 2.5 * LARGE / SMALL
LEAST_SECONDS = 0.05


def measure(server, stub, seed, size):
    """The RPC, the request's bytes, and the server's CPU seconds."""
    rpc, fields = Shape(Random(seed), size).request()
    message = request(rpc, **fields)
    before = server.cpu_seconds()
    try:
        getattr(stub, rpc)(message, timeout=20)
    except grpc.RpcError as error:
        assert error.code() != grpc.StatusCode.UNAVAILABLE, f"seed {seed}: {server.log()}"
    return rpc, message.ByteSize(), server.cpu_seconds() - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="the first one")
    options = parser.parse_args()
    seed, slow, end = options.seed, 0, time.monotonic() + options.seconds
    with tempfile.TemporaryDirectory() as folder:
        policy = pathlib.Path(folder, "policy.json")
        policy.write_text(json.dumps(POLICY))
        with running_server(f"--policy={policy}", "--table-cache-mib=0") as server:
            stub = server.stub()
            while seed == options.seed or time.monotonic() < end:
                rpc, size, large = measure(server, stub, seed, LARGE)
                if large > LEAST_SECONDS and large > MOST_GROWTH * (
                    small := measure(server, stub, seed, SMALL)[2]
                ):
                    slow += 1
                    times = f"{large:.2f} s, against {small:.3f}"
                    choices = Shape(Random(seed), 1).described()
                    print(f"seed {seed}: {rpc} of {size} bytes, {times}: {choices}", flush=True)
                seed += 1
    print(f"{seed - options.seed} shapes from seed {options.seed}: {slow} grow too fast")
    return 1 if slow else 0


if __name__ == "__main__":
    sys.exit(main())
