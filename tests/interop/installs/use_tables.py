"""A user's script, for which no server runs. It works in the current folder."""

import contextlib
import json
import os
import pathlib
import socket
import subprocess
import sys
import time

import deltalake
import deltapolicy
from deltapolicy import Denied
from deltapolicy.v1.finding_pb2 import SEVERITY_ERROR

VECTORS = {"delta.enableDeletionVectors": True}
FEATURES = ["deletionVectors", "appendOnly", "invariants"]
ADD_VECTORS = {
    "protocol": {
        "minReaderVersion": 3,
        "minWriterVersion": 7,
        "readerFeatures": FEATURES[:1],
        "writerFeatures": FEATURES,
    }
}


@contextlib.contextmanager
def raises(kind, text):
    caught = []
    try:
        yield caught
    except kind as failure:
        assert text in str(failure), failure
        caught.append(failure)
    assert caught, f"no {kind.__name__} about {text}"


def is_listening(target):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(target.rpartition(":")[2]))) == 0


def create(location, **options):
    return deltalake.DeltaTable.create(location, schema, **options)


pathlib.Path("rules.yaml").write_text("""version: 1
rules:
  - name: bi
    locations: ["*/lake/bi/*"]
    deny_features: [deletionVectors]
    deny_changes: [drop_column]
    require_properties: {delta.checkpointInterval: 30}
""")
schema = deltalake.Schema([deltalake.Field("id", "long"), deltalake.Field("day", "date")])
good = create("lake/bi/good", configuration={"delta.checkpointInterval": "30"})
bad = create("lake/bi/bad", partition_by=["day"])
other = create("lake/raw/other")

with deltapolicy.local(policy="rules.yaml", deadline=60) as client:
    folder = pathlib.Path("lake/bi/good")
    for table in (good, folder, str(folder), folder.absolute().as_uri()):
        plan = client.plan_set_properties(table, {"delta.appendOnly": True, "n": 30})
        assert plan.table.metadata.configuration["delta.appendOnly"] == "true"
        assert plan.table.metadata.configuration["n"] == "30"
        assert client.check_compliance(table).matched_rules == ["bi"]
        with raises(Denied, "[bi]") as caught:
            client.plan_set_properties(table, VECTORS)
        assert caught[0].response.locked_out_engines
        assert client.validate_commit('{"commitInfo": {}}', table).table.version == 1
        with raises(Denied, "[bi]"):
            client.validate_commit(json.dumps(ADD_VECTORS), table)
    with raises(Denied, "checkpointInterval") as caught:
        client.check_compliance(bad)
    assert "SET TBLPROPERTIES" in caught[0].response.remedies[0].sql
    fixed = client.plan_set_properties(bad, {"delta.checkpointInterval": 30}).table
    assert fixed.metadata.partition_columns == ["day"]

    after = client.plan_set_properties(other, VECTORS).table
    engine = "delta-rs-python-pyarrow@1.6.3"
    assert not client.check_compatibility(other, engine).engines[0].read_blockers
    assert client.check_compatibility(after, [engine]).engines[0].read_blockers
    with raises(Denied, engine):
        client.check_compliance(after, table_location="lake/raw/other", readers=[engine])

    new = {"schema": schema, "partition_columns": "day", "table_location": "lake/bi/new"}
    created = client.plan_create({"delta.checkpointInterval": 30}, **new).table
    assert created.metadata.partition_columns == ["day"]
    with raises(Denied, "[bi]"):
        client.plan_create({"delta.checkpointInterval": 31}, **new)
    with raises(Denied, "[bi]"):
        client.plan(good, unset_properties={"keys": "delta.checkpointInterval"})
    note = deltalake.Schema([deltalake.Field("note", "string")])
    wider = client.plan(good, add_columns={"schema_string": note}).table
    assert json.loads(wider.metadata.schema_string)["fields"][-1]["name"] == "note"

    script = pathlib.Path("V1.sql")
    script.write_text("ALTER TABLE t SET TBLPROPERTIES ('${key}' = true)")
    variables = {"key": "delta.enableDeletionVectors"}
    assert client.check_sql(script, tables={"t": other}, variables=variables).changes
    with raises(Denied, "V1.sql:1: POLICY_FEATURE_DENIED [bi]") as caught:
        client.check_sql(["SELECT 1", script], tables={"t": good}, variables=variables)
    assert {f.source.file for f in caught[0].findings if f.severity == SEVERITY_ERROR} == {"V1.sql"}

    # deltalake does not give the clustering columns.
    first = pathlib.Path(create("lake/raw/clustered").table_uri.removeprefix("file://"))
    features = {"minWriterVersion": 7, "writerFeatures": ["clustering", "domainMetadata"]}
    domain = {"domain": "delta.clustering", "configuration": '{"clusteringColumns":[["id"]]}'}
    actions = (
        {"protocol": {"minReaderVersion": 1, **features}},
        {"domainMetadata": {**domain, "removed": False}},
    )
    (first / f"_delta_log/{1:020}.json").write_text("\n".join(map(json.dumps, actions)))
    plan = client.plan_set_properties(deltalake.DeltaTable(first), {"a": 1})
    assert plan.table.clustering_columns == ["id"]

    merged = client.merge_session_defaults({"spark.sql.ansi.enabled": True}, {"a": False})
    assert merged.properties["a"] == "false"
    with raises(TypeError, "'a' must be"):
        client.plan_create({"a": None})
    with raises(TypeError, "set_properties"):
        client.plan(good, set_propertys={})
    with raises(TypeError, "drop_columns must be a dict"):
        client.plan(good, drop_columns=["id"])
    with raises(TypeError, "tables must be a dict"):
        client.check_sql(script, tables="lake.json")
    with raises(TypeError, "must be a dict"):
        client.plan_set_properties(good, ["delta.appendOnly"])
    with raises(TypeError, "Delta's JSON"):
        client.plan_create(schema="id BIGINT")
    with raises(OSError, "_delta_log"):
        client.check_compliance("lake")
    with raises(ValueError, "pathlib.Path"):
        client.check_sql("V1.sql")
    with raises(ValueError, "no script"):
        client.check_sql([])

    settings = deltapolicy.spark_conf(client, jar="/a.jar", on_outage="allow", tls_ca_file=script)
    assert settings == {
        "spark.jars": "/a.jar",
        "spark.plugins": "dev.deltapolicy.spark.DeltaPolicyPlugin",
        "spark.hadoop.deltapolicy.target": client.target,
        "spark.hadoop.deltapolicy.onOutage": "allow",
        "spark.hadoop.deltapolicy.tls.caFile": os.path.abspath(script),
    }
    assert is_listening(client.target)
assert not is_listening(client.target)

script.write_text("version: 1\nruls: []")
with raises(ValueError, "did you mean rules"), deltapolicy.local(policy=script):
    pass

dies = """import deltapolicy, os
with deltapolicy.local() as client:
    print(client.target, flush=True)
    os._exit(0)"""
orphan = subprocess.check_output([sys.executable, "-c", dies], text=True)
end = time.monotonic() + 30
while is_listening(orphan):
    assert time.monotonic() < end, "the server outlived Python"
    time.sleep(0.1)
