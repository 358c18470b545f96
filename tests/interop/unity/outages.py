"""Makes the catalog or the policy server fail at a chosen moment."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.server import running_server


def restart_after_the_next_commit(catalog, requests=3, meanwhile=lambda: None):
    """The catalog takes the commit, loses its reply, and is down for so many requests."""

    def loses_reply(_, text):
        if b'"file-name"' not in text.replace(b"_", b"-"):
            return False
        down = iter([True] * requests)
        catalog.loses_reply, catalog.is_down = lambda *_: False, lambda: next(down, False)
        meanwhile()
        return True

    catalog.loses_reply = loses_reply


@contextlib.contextmanager
def away_until_missed(server, gateway, *flags):
    """The server stops, and starts again with these flags once the gateway has failed to ask it."""
    server.process.kill()
    server.process.wait()
    done = threading.Event()

    def come_back():
        gateway.await_log("could not ask about version")
        with running_server(*flags, f"--listen={server.address}"):
            done.wait()

    with ThreadPoolExecutor() as pool:
        returned = pool.submit(come_back)
        try:
            yield
        finally:
            done.set()
        returned.result()
