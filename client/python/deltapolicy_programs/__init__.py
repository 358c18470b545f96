"""The wheel's programs and jar. It is apart from deltapolicy, so a command never imports gRPC."""

import os
import signal
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))


def _become(name: str) -> None:
    # Python ignores these, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    program = os.path.join(FOLDER, "bin", name)
    os.execv(program, [program, *sys.argv[1:]])


def cli() -> None:
    _become("delta-policy")


def server() -> None:
    _become("delta-policy-server")


def s3() -> None:
    _become("delta-policy-s3")


def unity() -> None:
    _become("delta-policy-unity")
