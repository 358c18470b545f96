"""A call that returns was allowed. These are the two other outcomes."""

from collections.abc import Iterable
from typing import Any

import grpc

from deltapolicy.v1.finding_pb2 import SEVERITY_ERROR, Finding


class PolicyError(Exception):
    """A change was not allowed."""


class Denied(PolicyError):
    """The server's final word: a verdict, or a refusal of the request.

    `response` is the whole answer, such as a plan or the fixes. A refused request has none.
    """

    def __init__(self, findings: Iterable[Finding], response: Any = None) -> None:
        self.findings = list(findings)
        self.response = response
        super().__init__(self.findings)

    def __str__(self) -> str:
        lines = ["Delta Policy denied the request"]
        for each in self.findings:
            if each.severity == SEVERITY_ERROR:
                rule = f" [{each.rule}]" if each.rule else ""
                line = f"{each.source.file}:{each.source.line}: " if each.source.line else ""
                lines.append(
                    f"  {line}{each.code}{rule}: {each.message} {each.suggestion}".rstrip()
                )
        return "\n".join(lines)


class CouldNotAsk(PolicyError):
    """There is no answer, which says nothing about the change."""

    def __init__(self, code: grpc.StatusCode, details: str) -> None:
        super().__init__(code, details)
        self.code, self.details = code, details

    def __str__(self) -> str:
        return f"Could not ask Delta Policy: {self.code.name}: {self.details}"
