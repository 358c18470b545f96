"""What the gateway asks of an object store, and what it does while that stalls."""

import concurrent.futures
import contextlib
import re
import threading

import pytest

from tests.support.bucket import credentials, running_bucket
from tests.support.operating import eventually
from tests.support.tables import listing, metadata, remove
from tests.unity.writer import Writer


@pytest.fixture
def bucket(catalog):
    catalog.root = "s3://lake"
    with running_bucket() as running:
        yield running


@pytest.fixture
def start(start_gateway, bucket):
    env = credentials(bucket.url)
    return lambda *flags: start_gateway("--storage-root=s3://lake", *flags, env=env)


def writer_on(bucket, gateway, name):
    writer = Writer(gateway.address, name)

    def write(file, text):
        bucket.objects[f"{writer.id}/_delta_log/{file}"] = text.encode()

    writer.write = write
    return writer.made()


def test_replicas_that_take_turns_read_only_what_they_missed(bucket, start):
    with start() as first, start() as second:
        writer = writer_on(bucket, first, "t")
        for version in range(1, 7):
            writer.address = (first, second)[version % 2].address
            bucket.requests.clear()
            assert writer.commit(version).status == 200
        assert not any(re.search("_delta_log%2F(&|$)", target) for _, target, _ in bucket.requests)
        assert len(bucket.requests) <= 6
        config = writer.config | {"delta.appendOnly": "true"}
        writer.features += ("appendOnly",)
        change = {"protocol": listing(*writer.features)}, {"metaData": metadata(config)}
        assert writer.commit(7, *change).status == 200
        writer.address = second.address
        writer.commit(8, remove()).assert_denied("APPEND_ONLY")


def test_a_stalled_request_is_not_repeated(bucket, start):
    over = threading.Event()
    with start("--timeout=1") as gateway, contextlib.ExitStack() as stack:
        stack.callback(over.set)
        writer = writer_on(bucket, gateway, "t")
        bucket.requests.clear()
        bucket.on_request = lambda *_: over.wait(120)
        assert writer.commit(1).status == 503
        assert len(bucket.requests) == 1


def test_a_table_that_stalls_leaves_threads_for_the_others(bucket, start):
    over = threading.Event()
    with (
        start("--max-concurrent-calls=8", "--timeout=120") as gateway,
        concurrent.futures.ThreadPoolExecutor(16) as callers,
        contextlib.ExitStack() as stack,
    ):
        stack.callback(over.set)
        stalled, other = (writer_on(bucket, gateway, name) for name in ("a", "b"))
        bucket.on_request = lambda _, target: stalled.id in target and over.wait(120)
        staged = stalled.stage(1)
        waiting = [callers.submit(stalled.update, staged) for _ in range(16)]
        eventually(lambda: sum(each.done() for each in waiting) == 14)
        assert {each.result().status for each in waiting if each.done()} == {503}
        assert other.commit(1).status == 200
