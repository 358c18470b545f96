"""Runs each generated statement through `check-sql` and Spark, from the same lake.

One difference is deliberate. check-sql cannot know a query's columns, so it denies AS SELECT over
a table whose schema a rule protects. Spark must then do as a plan that has the columns says.
"""

import collections
import json
import random as randomness
import subprocess

from google.protobuf import json_format

from tests.interop.plugin import generate
from tests.interop.plugin.common import BI, COLUMNS, FEED, QUERY, VECTORS
from tests.interop.plugin.job import DEFAULTS, files_in, state_of
from tests.support import cases
from tests.support.server import CLI

STATEMENTS_A_POLICY = 15
NAMES = r"([^/]+)\.db/([^/]+)$"
# check-sql holds a VACUUM only to the policy.
NO_VACUUM_CHECK = {"spark.databricks.delta.retentionDurationCheck.enabled": "false"}
# A scan shows that a table is new only if it found another in that schema.
FIRST_TABLE = (
    {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}},
    {
        "metaData": {
            "id": "first",
            "format": {"provider": "parquet", "options": {}},
            "schemaString": '{"type":"struct","fields":'
            '[{"name":"id","type":"long","nullable":true,"metadata":{}}]}',
            "partitionColumns": [],
            "configuration": {},
        }
    },
)


def cli(*arguments):
    return subprocess.run([CLI, *map(str, arguments)], capture_output=True, text=True)


def bare(node):
    """A schema without its columns' metadata, which has ids that only the engine can choose."""
    if isinstance(node, dict):
        return {key: bare(value) for key, value in node.items() if key != "metadata"}
    return [*map(bare, node)] if isinstance(node, list) else node


def essentials(table):
    metadata, protocol = table["metaData"], table["protocol"]
    properties = metadata.get("configuration", {})
    return {
        "properties": {k: v for k, v in properties.items() if k not in cases.ENGINE_ASSIGNED_KEYS},
        "protocol": {k: sorted(v) if isinstance(v, list) else v for k, v in protocol.items() if v},
        "columns": bare(json.loads(metadata.get("schemaString", "null"))),
        "partitions": metadata.get("partitionColumns", []),
    }


def errors_of(answer):
    return [each for each in answer.get("findings", []) if each["severity"] == "SEVERITY_ERROR"]


class Case:
    """One policy and one session, with two schemas of their own."""

    def __init__(self, job, number, random):
        self.lake = job.folder / f"case{number}"
        self.schemas = f"bi{number}", f"raw{number}"
        self.session = generate.properties(random, DEFAULTS, 2) if random.random() < 0.5 else {}
        self.job = job.with_settings(self.session | NO_VACUUM_CHECK)
        # A rule that no table could meet does not load.
        for _ in range(100):
            self.policy = generate.policy(random, self.schemas[0])
            job.front.policy.with_name("draft").write_text(json.dumps({"version": 1} | self.policy))
            if cli("policy", "check", job.front.policy.with_name("draft")).returncode == 0:
                break
        job.front.enforce(**self.policy)
        for schema in self.schemas:
            first = self.lake / f"others/{schema}.db/first/_delta_log/{0:020}.json"
            first.parent.mkdir(parents=True)
            first.write_text("".join(json.dumps(action) + "\n" for action in FIRST_TABLE))
            job.sql(f"CREATE SCHEMA {schema} LOCATION '{self.lake}/{schema}.db'")

    def tables(self):
        folders = {f"{s}.{f.name}": f for s in self.schemas for f in self.lake.glob(f"{s}.db/*")}
        return {name: state for name, folder in folders.items() if (state := state_of(folder))}

    def check_sql(self, statement):
        scan, script = self.job.folder / "scan.json", self.job.folder / "script.sql"
        scan.write_text(cli("scan", self.lake, "--name-pattern", NAMES, "--json").stdout)
        script.write_text(statement.sql)
        options = "--policy", self.job.front.policy, "--delta-version", self.job.release, "--json"
        session = [f"--conf={key}={value}" for key, value in self.session.items()]
        result = cli("check-sql", script, "--table", scan, *options, *session)
        assert result.returncode in (0, 1), result.stderr
        return json.loads(result.stdout)

    def is_deliberate(self, statement, before, answer):
        protecting = {
            rule["name"]
            for rule in self.policy["rules"]
            if set(rule["deny_changes"]) & set(generate.OF_SCHEMAS)
        }
        errors = errors_of(answer)
        return (
            statement.table in before
            and errors
            and all(e["code"] == "POLICY_CHANGE_DENIED" and e["rule"] in protecting for e in errors)
        )

    def plan(self, statement, before):
        request = {
            "tableName": statement.table,
            "current": before[statement.table],
            "replace": statement.definition,
            "sessionConf": self.session,
            "deltaVersion": self.job.release,
        }
        _, response, _ = cases.ask(self.job.front.server.stub(), "PlanTableChange", request)
        answer = json_format.MessageToDict(response)
        return answer | {"tables": before | {statement.table: answer.get("table")}}

    def compare(self, statement, before):
        """Gives the outcome in words, or fails."""
        answer, outcome = self.check_sql(statement), ""
        if self.is_deliberate(statement, before, answer):
            answer, outcome = self.plan(statement, before), " (AS SELECT, by its plan)"
        errors, files = errors_of(answer), files_in(self.lake)
        try:
            self.job.sql(statement.sql)
        except Exception as failure:
            message = str(failure)
            assert errors, f"only Spark denied it: {message[:600]}"
            assert self.tables() == before, "a denied statement changed a table"
            if not all("rule" in error for error in errors):
                return "refused for an error of Delta's" + outcome
            assert message.startswith(tuple(f"Rule '{e['rule']}'" for e in errors)), message[:600]
            assert files_in(self.lake) == files, "a denied statement left files"
            return "denied by a rule" + outcome
        assert not errors, f"only check-sql denied it: {errors}"
        expected = {
            n: essentials(t) for n, t in answer["tables"].items() if not n.endswith(".first")
        }
        if statement.definition and expected[statement.table]["columns"] is None:
            expected[statement.table] |= {
                "columns": bare(json.loads(statement.definition["schemaString"])),
                "partitions": statement.definition["partitionColumns"],
            }
        actual = {name: essentials(table) for name, table in self.tables().items()}
        for name in expected.keys() | actual.keys():
            want, got = expected.get(name), actual.get(name)
            assert want == got, f"{name}: check-sql has {want}, and Spark has {got}"
        return "allowed" + outcome


def pin_the_deliberate_difference(job):
    case = Case(job, "pinned", randomness.Random(0))
    case.job, case.session, table = job, {}, f"{case.schemas[0]}.t"
    job.front.enforce([{"name": "kept", "deny_changes": ["drop_column"]}])
    job.sql(f"CREATE TABLE {table} (id LONG, note STRING) USING delta")
    start = f"REPLACE TABLE {table} USING delta AS SELECT * FROM"
    narrower, same = f"{start} (SELECT 1L AS id)", f"{start} (SELECT 1L AS id, 'a' AS note)"
    for sql in narrower, same:
        (error,) = errors_of(case.check_sql(generate.Statement(sql)))
        assert (error["code"], error["subject"]) == ("POLICY_CHANGE_DENIED", "schema_string")
    job.refuses(narrower, "kept", "'note'")
    job.sql(same)


def compare_like_and_convert(job):
    """Under a rule that only the policy's defaults can meet."""
    case = Case(job, "copies", randomness.Random(0))
    case.job, case.session, (bi, raw) = job, {}, case.schemas
    rule = {"name": "bi", "tables": [f"{bi}.*"], "require_properties": {FEED: "true"}}
    job.front.enforce([rule | {"session_defaults": BI["session_defaults"]}])
    for source, own, outcome in [
        ("plain", "team = 'a'", "allowed"),
        ("featured", f"{VECTORS} = true, delta.columnMapping.mode = 'name'", "allowed"),
        ("unfed", f"{FEED} = false", "denied by a rule"),
    ]:
        job.sql(f"CREATE TABLE {raw}.{source} {COLUMNS} TBLPROPERTIES ({own})")
        like = generate.Statement(f"CREATE TABLE {bi}.{source} LIKE {raw}.{source}")
        assert case.compare(like, case.tables()) == outcome, source
    table = f"{bi}.converted"
    job.sql(f"CREATE TABLE {table} USING parquet {QUERY}")
    columns = {"schemaString": FIRST_TABLE[1]["metaData"]["schemaString"], "partitionColumns": []}
    convert = generate.Statement(f"CONVERT TO DELTA {table}", table, columns)
    assert case.compare(convert, case.tables()) == "allowed"


def run(tally, job, count, seed):
    with tally.check("check-sql agrees on LIKE and CONVERT"):
        compare_like_and_convert(job)
    with tally.check("only Spark knows the columns of a query"):
        pin_the_deliberate_difference(job)
    outcomes = collections.Counter()
    for number, start in enumerate(range(0, count, STATEMENTS_A_POLICY)):
        random = randomness.Random(f"{seed} {number}")
        with tally.check(f"check-sql agrees under policy {number} of seed {seed}"):
            case, faults = Case(job, number, random), 0
            for _ in range(min(STATEMENTS_A_POLICY, count - start)):
                before = case.tables()
                statement = generate.statement(random, case.schemas, before)
                try:
                    outcomes[case.compare(statement, before)] += 1
                except AssertionError as fault:
                    faults += 1
                    print(f"{statement.sql}\n  {fault}", flush=True)
            outcomes["disagreed"] += faults
            assert not faults, f"{faults} disagreed, under {case.policy} and {case.session}"
    if count:
        print(", ".join(f"{total} {outcome}" for outcome, total in sorted(outcomes.items())))
