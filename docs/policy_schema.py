"""Prints the JSON Schema of policy files, from policy.proto and its comments.

./bazelw exec python docs/policy_schema.py > docs/policy.schema.json
"""

import json
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

from google.protobuf import descriptor_pb2

Field = descriptor_pb2.FieldDescriptorProto
Schema = dict[str, Any]

CONTRACT = pathlib.Path(__file__).resolve().parents[1] / "proto"
SCALARS: dict[int, Schema] = {
    Field.TYPE_BOOL: {"type": "boolean"},
    Field.TYPE_INT32: {"type": "integer"},
    # A policy's reader takes any single value as text, such as 30 or true.
    Field.TYPE_STRING: {"type": ["string", "number", "boolean"]},
}


def compile_contract() -> descriptor_pb2.FileDescriptorSet:
    with tempfile.NamedTemporaryFile() as output:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{CONTRACT}", f"-o{output.name}"]
        flags = ["--include_imports", "--include_source_info"]
        subprocess.run([*protoc, *flags, "deltapolicy/v1/policy.proto"], check=True)
        return descriptor_pb2.FileDescriptorSet.FromString(output.read())


def field_schema(field: Any, message: Any) -> Schema:
    name = field.type_name.rpartition(".")[2]
    for entry in message.nested_type:
        if entry.name == name and entry.options.map_entry:
            return {"type": "object", "additionalProperties": field_schema(entry.field[1], entry)}
    one = {"$ref": f"#/$defs/{name}"} if name else SCALARS[field.type]
    return {"type": "array", "items": one} if field.label == Field.LABEL_REPEATED else one


def definitions(file: Any) -> dict[str, Schema]:
    comments = {
        tuple(each.path): {"description": " ".join(each.leading_comments.split())}
        for each in file.source_code_info.location
        if each.leading_comments
    }
    found: dict[str, Schema] = {}
    for index, message in enumerate(file.message_type):
        path = (file.MESSAGE_TYPE_FIELD_NUMBER, index)
        properties = {
            field.name: comments.get((*path, message.FIELD_FIELD_NUMBER, at), {})
            | field_schema(field, message)
            for at, field in enumerate(message.field)
        }
        found[message.name] = comments.get(path, {}) | {
            "type": "object",
            "properties": properties,
            "additionalProperties": False,
        }
    for enum in file.enum_type:
        prefix = enum.value[0].name.removesuffix("UNSPECIFIED")
        found[enum.name] = {"enum": [v.name.removeprefix(prefix).lower() for v in enum.value[1:]]}
    return found


def main() -> None:
    types = {name: each for f in compile_contract().file for name, each in definitions(f).items()}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Delta Policy"}
    policy = types.pop("Policy")
    policy["properties"]["version"]["const"] = 1
    print(json.dumps(head | policy | {"required": ["version"], "$defs": types}, indent=2))


if __name__ == "__main__":
    main()
