"""Callers that would hurt the others, for the tests of isolation and its benchmark."""

import contextlib
import json
import resource
import socket

from tests.support.over_http import SERVICE, http_port
from tests.support.server import api
from tests.support.stalled_call import SilentStreams
from tests.support.tables import add, commit, request, table

Piece = api.ValidateCommitStreamRequest


def doubling_script(doublings=15, tables=28):
    """3 kB of SQL whose tables take hundreds of megabytes."""
    variables = [f"SET v{n + 1} = STRUCT<a:${{v{n}}},b:${{v{n}}}>" for n in range(doublings)]
    mapped = "USING delta TBLPROPERTIES (delta.columnMapping.mode = 'name')"
    creates = [f"CREATE TABLE t{n} (c ${{v{doublings}}}) {mapped}" for n in range(tables)]
    return {"files": [{"text": ";\n".join(["SET v0 = INT", *variables, *creates])}]}


def streamed_commit(files):
    """Its messages, serialized."""
    line = json.dumps(add("part-%09d.parquet")).encode() + b"\n"
    pieces = [commit().encode()] + [
        b"".join(line % n for n in range(at, min(at + 1500, files))) for at in range(0, files, 1500)
    ]
    messages = [
        Piece(header=request("ValidateCommit", current=table())),
        *(Piece(piece=each) for each in pieces),
        Piece(total_bytes=sum(map(len, pieces))),
    ]
    return [each.SerializeToString() for each in messages]


def send_stream(channel, messages):
    answer = api.ValidateCommitStreamResponse.FromString
    stream = channel.stream_unary(SERVICE + "ValidateCommitStream", response_deserializer=answer)
    return stream.future(iter(messages), timeout=300)


@contextlib.contextmanager
def silent_clients(server, count=1024):
    """So many streams that send nothing, and HTTP requests that stop after a byte of their body."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    for pid in (0, server.process.pid):
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (most, most))
    with contextlib.ExitStack() as stack:
        for _ in range(0, count, 64):
            stack.enter_context(SilentStreams(server, 64))
        address = "127.0.0.1", http_port(server)
        for _ in range(count):
            link = stack.enter_context(socket.create_connection(address))
            link.sendall(f"POST {SERVICE}Batch HTTP/1.1\r\nContent-Length: 9\r\n\r\n{{".encode())
        yield
