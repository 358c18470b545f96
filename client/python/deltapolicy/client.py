"""Asks PolicyService."""

import io
import os
import pathlib
import random
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, BinaryIO

import grpc
from google.protobuf.message import Message
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status

from deltapolicy.arguments import (
    Properties,
    Script,
    as_list,
    mapping,
    schema_string,
    sql_files,
    texts,
)
from deltapolicy.channel import is_loopback, open_channel
from deltapolicy.outcomes import CouldNotAsk, Denied
from deltapolicy.session import needed_settings
from deltapolicy.tables import AnyTable, absolute, read_table
from deltapolicy.v1 import policy_service_pb2 as api
from deltapolicy.v1.finding_pb2 import SEVERITY_ERROR, VERDICT_ALLOWED, Refusal
from deltapolicy.v1.policy_service_pb2_grpc import PolicyServiceStub

DEFAULT_DEADLINE = 5.0
_MAX_UNARY_BYTES = 1 << 20
_PIECE_BYTES = 256 << 10
_COMMIT_BYTES_A_SECOND = 8 << 20

Path = str | os.PathLike[str]


def _read(path: Path | None) -> bytes | None:
    return None if path is None else pathlib.Path(path).read_bytes()


def _has_detail(error: grpc.RpcError, detail: Message) -> bool:
    status = rpc_status.from_call(error)
    return status is not None and any(each.Unpack(detail) for each in status.details)


def _leave_out_other_settings(request: Any) -> None:
    for item in getattr(request, "items", ()):
        if kind := item.WhichOneof("request"):
            _leave_out_other_settings(getattr(item, kind))
    if settings := getattr(request, "session_conf", None):
        needed = needed_settings(settings, for_scripts=isinstance(request, api.CheckSqlRequest))
        settings.clear()
        settings.update(needed)


class Client:
    """Each method returns an allowed answer, or raises Denied or CouldNotAsk. Safe to share.

    `deadline` is in seconds, for each call with its retries. A commit gets one more second for each
    8 MiB. Any of the TLS files implies `tls`. Without TLS, a token goes only to loopback.
    """

    def __init__(
        self,
        target: str,
        *,
        deadline: float = DEFAULT_DEADLINE,
        tls: bool = False,
        ca_file: Path | None = None,
        cert_file: Path | None = None,
        key_file: Path | None = None,
        server_name: str | None = None,
        token: str | None = None,
        allow_plaintext_token: bool = False,
        delta_version: str = "",
        vendor: str = "",
    ) -> None:
        tls = tls or any(each is not None for each in (ca_file, cert_file, server_name))
        if re.match(r"(?i)https?://", target):
            raise ValueError("the target is HOST:PORT, with no http:// or https://")
        if not deadline > 0:
            raise ValueError("the deadline must be positive")
        if (cert_file is None) != (key_file is None):
            raise ValueError("cert_file and key_file go together")
        if token is not None and not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise ValueError("a token is one word of printable ASCII")
        if token and not (tls or allow_plaintext_token or is_loopback(target)):
            raise ValueError("the token would leave this machine in plaintext: use TLS")
        pems = _read(ca_file), _read(key_file), _read(cert_file)
        credentials = grpc.ssl_channel_credentials(*pems) if tls else None
        self.target = target
        self._channel = open_channel(target, credentials, server_name)
        self._stub = PolicyServiceStub(self._channel)
        self._deadline = deadline
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        self._defaults = {"delta_version": delta_version, "vendor": vendor}

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def classify_keys(self, keys: Iterable[str]) -> api.ClassifyKeysResponse:
        """What kind of key each is, and how Spark spells it."""
        if isinstance(keys, str):
            raise TypeError("keys must be a list of keys, and not one string")
        return self.call(api.ClassifyKeysRequest(keys=keys))

    def compute_supported_features(
        self, properties: Properties
    ) -> api.ComputeSupportedFeaturesResponse:
        """The features that `delta.feature.*` keys name."""
        return self.call(api.ComputeSupportedFeaturesRequest(properties=texts(properties)))

    def merge_session_defaults(
        self,
        session_conf: Properties,
        properties: Properties | None = None,
        *,
        table_name: str = "",
        table_location: Path = "",
    ) -> api.MergeSessionDefaultsResponse:
        """A table's properties over its session's defaults."""
        request = api.MergeSessionDefaultsRequest(
            session_conf=needed_settings(texts(session_conf)),
            properties=texts(properties),
            table_name=table_name,
            table_location=absolute(table_location),
        )
        return self.call(request)

    def configuration(
        self,
        *,
        table_name: str = "",
        table_location: Path = "",
        properties: Properties | None = None,
    ) -> dict[str, str]:
        """A new table's `properties` over the policy's defaults, to pass to deltalake."""
        answer = self.merge_session_defaults(
            {}, properties, table_name=table_name, table_location=table_location
        )
        # Without its defaults, the table could break a rule that nothing holds these writers to.
        if doubts := [f for f in answer.findings if f.code == "POLICY_TABLE_UNIDENTIFIED"]:
            for each in doubts:
                each.severity = SEVERITY_ERROR
            raise Denied(doubts)
        return dict(answer.properties)

    def plan_create(
        self,
        properties: Properties | None = None,
        *,
        schema: Any = None,
        partition_columns: Iterable[str] = (),
        clustering_columns: Iterable[str] = (),
        table_name: str = "",
        table_location: Path = "",
        session_conf: Properties | None = None,
    ) -> api.PlanTableChangeResponse:
        """The table that CREATE TABLE would make, and the engines that it locks out."""
        return self.plan(
            None,
            table_name=table_name,
            table_location=table_location,
            session_conf=session_conf,
            create={
                "properties": properties,
                "schema_string": schema,
                "partition_columns": as_list(partition_columns),
                "clustering_columns": as_list(clustering_columns),
            },
        )

    def plan_set_properties(
        self,
        table: AnyTable,
        properties: Properties,
        *,
        table_name: str = "",
        table_location: Path = "",
        session_conf: Properties | None = None,
    ) -> api.PlanTableChangeResponse:
        """What SET TBLPROPERTIES would do to a table."""
        return self.plan(
            table,
            table_name=table_name,
            table_location=table_location,
            session_conf=session_conf,
            set_properties={"properties": properties},
        )

    def plan(
        self,
        table: AnyTable | None,
        *,
        table_name: str = "",
        table_location: Path = "",
        session_conf: Properties | None = None,
        **change: Mapping[str, Any],
    ) -> api.PlanTableChangeResponse:
        """Any one change of PlanTableChangeRequest, such as `drop_columns={"columns": ["a"]}`."""
        kinds = [f.name for f in api.PlanTableChangeRequest.DESCRIPTOR.oneofs[0].fields]
        if len(change) != 1 or next(iter(change)) not in kinds:
            raise TypeError(f"plan takes exactly one of: {', '.join(kinds)}")
        ((kind, given),) = change.items()
        fields = dict(mapping(kind, given))
        if "properties" in fields:
            fields["properties"] = texts(fields["properties"])
        if "schema_string" in fields:
            fields["schema_string"] = schema_string(fields["schema_string"])
        for name in fields.keys() & {"keys", "columns", "partition_columns", "clustering_columns"}:
            fields[name] = as_list(fields[name])
        current, location = (None, "") if table is None else read_table(table)
        request = api.PlanTableChangeRequest(
            current=current,
            table_name=table_name,
            table_location=absolute(table_location) or location,
            session_conf=texts(session_conf),
            **{kind: fields},
        )
        return self.call(request)

    def check_sql(
        self,
        scripts: Script | Iterable[Script],
        *,
        tables: Mapping[str, AnyTable] | None = None,
        variables: Properties | None = None,
        engines: Iterable[str] = (),
        session_conf: Properties | None = None,
    ) -> api.CheckSqlResponse:
        """Checks scripts in order. Each is its text, or the pathlib.Path of its file.

        `tables` are those that exist before the first script, by name.
        """
        request = api.CheckSqlRequest(
            files=sql_files(scripts),
            variables=texts(variables),
            engines=as_list(engines),
            session_conf=texts(session_conf),
        )
        for name, table in mapping("tables", tables).items():
            state, location = read_table(table)
            request.tables.add(name=name, location=location, table=state)
        return self.call(request)

    def check_compliance(
        self,
        table: AnyTable,
        *,
        table_name: str = "",
        table_location: Path = "",
        readers: Iterable[str] = (),
        writers: Iterable[str] = (),
    ) -> api.CheckComplianceResponse:
        """Whether a table meets the policy now. If not, the denial's `response` has the fixes."""
        state, location = read_table(table)
        request = api.CheckComplianceRequest(
            table=state,
            table_name=table_name,
            table_location=absolute(table_location) or location,
            readers=as_list(readers),
            writers=as_list(writers),
        )
        return self.call(request)

    def check_compatibility(
        self, table: AnyTable, engines: Iterable[str] = ()
    ) -> api.CheckCompatibilityResponse:
        """What each engine can do with a table. A blocked engine is an answer, and no denial."""
        state, _ = read_table(table)
        return self.call(api.CheckCompatibilityRequest(table=state, engines=as_list(engines)))

    def validate_commit(
        self,
        commit: bytes | str | os.PathLike[str],
        current: AnyTable | None = None,
        *,
        table_name: str = "",
        table_location: Path = "",
        current_file_count: int | None = None,
    ) -> api.ValidateCommitResponse:
        """Checks a commit of any size: its text, or the pathlib.Path of its file.

        `current` is the table before the commit, or None for its first one.
        """
        state, location = (None, "") if current is None else read_table(current)
        header = api.ValidateCommitRequest(
            current=state,
            table_name=table_name,
            table_location=absolute(table_location) or location,
            current_file_count=current_file_count,
            delta_version=self._defaults["delta_version"],
        )
        if isinstance(commit, os.PathLike):
            path = pathlib.Path(commit)
            return self._validate(header, path.stat().st_size, lambda: path.open("rb"))
        if isinstance(commit, str) and re.fullmatch(r"[^{\n]+\.json", commit):
            raise ValueError("a string is the commit's text; give a file as a pathlib.Path")
        data = commit.encode() if isinstance(commit, str) else commit
        return self._validate(header, len(data), lambda: io.BytesIO(data))

    def call(self, request: Message) -> Any:
        """Any unary RPC, chosen by the type of its request.

        Of a `session_conf`, only what the rules read is sent.
        """
        filled = type(request)()
        for name, value in self._defaults.items():
            if name in request.DESCRIPTOR.fields_by_name:
                setattr(filled, name, value)
        filled.MergeFrom(request)
        _leave_out_other_settings(filled)
        method = getattr(self._stub, request.DESCRIPTOR.name.removesuffix("Request"))
        return self._allowed(self._retry(method, lambda: filled, self._deadline))

    def _validate(
        self, header: api.ValidateCommitRequest, size: int, open_commit: Callable[[], BinaryIO]
    ) -> api.ValidateCommitResponse:
        with open_commit() as file:
            if size <= _MAX_UNARY_BYTES:
                header.commit_bytes = file.read()
                return self.call(header)

        def pieces() -> Iterator[api.ValidateCommitStreamRequest]:
            yield api.ValidateCommitStreamRequest(header=header)
            with open_commit() as file:
                while piece := file.read(_PIECE_BYTES):
                    yield api.ValidateCommitStreamRequest(piece=piece)
            yield api.ValidateCommitStreamRequest(total_bytes=size)

        seconds = self._deadline + size // _COMMIT_BYTES_A_SECOND
        return self._allowed(self._retry(self._stub.ValidateCommitStream, pieces, seconds).result)

    def _retry(self, method: Callable[..., Any], request: Callable[[], Any], seconds: float) -> Any:
        end, longest = time.monotonic() + seconds, 0.02
        while True:
            try:
                return method(request(), timeout=end - time.monotonic(), metadata=self._metadata)
            except grpc.RpcError as error:
                if _has_detail(error, refusal := Refusal()):
                    for each in refusal.findings:
                        if each.code in ("UNKNOWN_DELTA_VERSION", "UNKNOWN_VENDOR"):
                            raise ValueError(f"{each.message} {each.suggestion}") from None
                    raise Denied(refusal.findings) from None
                busy = _has_detail(error, info := ErrorInfo()) and info.reason == "SERVER_BUSY"
                # At random, so that those who were turned away together do not come back together.
                pause = longest * random.uniform(0.5, 1)
                if not busy or time.monotonic() + pause >= end:
                    raise CouldNotAsk(error.code(), error.details()) from None
            time.sleep(pause)
            longest = min(2 * longest, 1)

    @staticmethod
    def _allowed(response: Any) -> Any:
        # A test for VERDICT_DENIED would let an unset or future verdict through.
        if getattr(response, "verdict", VERDICT_ALLOWED) != VERDICT_ALLOWED:
            raise Denied(response.findings, response)
        return response
