"""A mutant as it is written, read without any help from the gate."""

import json
from collections.abc import Iterator
from typing import Any

from tests.interop.mutants.gate import Mutant, state_before

# The features that each writer version adds to those of the versions below it.
LEGACY_FEATURES = {
    2: {"appendOnly", "invariants"},
    3: {"checkConstraints"},
    4: {"changeDataFeed", "generatedColumns"},
    5: {"columnMapping"},
    6: {"identityColumns"},
}


def parsed(text: Any) -> dict[str, Any] | None:
    """The JSON object that this is the text of, if it is one."""
    try:
        value = json.loads(text.decode() if isinstance(text, bytes) else text)
    except (TypeError, ValueError):
        return None
    return value if isinstance(value, dict) else None


def features_of(protocol: dict[str, Any]) -> set[str]:
    writer = protocol["minWriterVersion"]
    if writer == 7:
        return set(protocol.get("writerFeatures") or ())
    return {name for since, names in LEGACY_FEATURES.items() if since <= writer for name in names}


def types_in(kind: Any) -> Iterator[Any]:
    """A type of the schema, and each type inside it."""
    yield kind
    if isinstance(kind, dict):
        parts = [kind[key] for key in ("elementType", "keyType", "valueType") if key in kind]
        for part in [*parts, *(field.get("type") for field in kind.get("fields", ()))]:
            yield from types_in(part)


def fields_in(schema: Any) -> list[dict[str, Any]]:
    structs = (kind for kind in types_in(schema) if isinstance(kind, dict))
    return [field for struct in structs for field in struct.get("fields", ())]


class Written:
    def __init__(self, mutant: Mutant) -> None:
        # None stands for a line that is no JSON object.
        self.lines = [parsed(line) for line in mutant.commit.split(b"\n") if line.strip()]
        self.text = mutant.commit
        state = state_before(mutant)
        # Empty for a first commit.
        self.before: dict[str, Any] = state.get("current", {})
        self.files_before: int = state.get("currentFileCount", 0)

    def all(self, *kinds: str) -> list[Any]:
        bodies = (line.get(kind) for line in self.lines if line for kind in kinds)
        return [body for body in bodies if body is not None]

    def after(self, kind: str) -> dict[str, Any]:
        """The table's protocol or metaData once the commit is in."""
        return self.all(kind)[-1] if self.all(kind) else self.before[kind]

    def supports(self, feature: str) -> bool:
        return feature in features_of(self.after("protocol"))

    def setting(self, key: str) -> str | None:
        return self.after("metaData")["configuration"].get(key)

    def schema(self) -> dict[str, Any] | None:
        return parsed(self.after("metaData")["schemaString"])

    def vectors(self) -> list[Any]:
        given = (each.get("deletionVector") for each in self.all("add", "remove"))
        return [vector for vector in given if vector is not None]

    def domain(self, name: str) -> list[dict[str, Any]]:
        return [each for each in self.all("domainMetadata") if each.get("domain") == name]
