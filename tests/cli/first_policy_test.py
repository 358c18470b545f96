from tests.cli.harness import cli, make_table, metadata, protocol, write

PLAIN = {0: [protocol(), metadata()]}
VECTORS = {0: [protocol(3, 7, ["deletionVectors"]), metadata()]}
OLD = "delta-rs-python-pyarrow@1.6.3"


def test_it_names_the_tables_and_warns_of_just_those_that_an_engine_cannot_read(tmp_path):
    lake = tmp_path / "the: 'lake' #1"
    make_table(lake / "bi.db/plain", PLAIN)
    make_table(lake / "ml/vectors", VECTORS)
    make_table(lake / "top", PLAIN)
    text = cli("policy", "init", f"{lake}/", "--engine", OLD).out
    assert "Of 3 tables, 1 breaks this rule today" in text and "deletionVectors: 1 table" in text
    policy = write(tmp_path / "policy.yaml", text)
    assert "warning" not in cli("policy", "check", policy).out.lower()
    rows = cli("scan", lake, "--policy", policy, "--json").json()["tables"]
    assert [row["name"] for row in rows] == ["bi.plain", "ml.vectors", "top"]
    warned = ["POLICY_READER_LOCKED_OUT" in str(row.get("findings")) for row in rows]
    assert warned == [False, True, False]
    change = "plan", "set", lake / "top", "delta.enableDeletionVectors=true", "--policy", policy
    assert "POLICY_READER_LOCKED_OUT" in cli(*change, "--json").codes("WARNING")
    write(policy, text.replace("mode: warn", "mode: enforce").replace("    # deny_", "    deny_"))
    assert "POLICY_READER_LOCKED_OUT" in cli(*change, "--json", code=1).codes()


def test_a_root_that_is_one_table_gets_a_rule_on_its_location(tmp_path):
    table = make_table(tmp_path / "t", PLAIN)
    text = cli("policy", "init", table, "--engine", OLD, "--require", "write").out
    assert f'writers: ["{OLD}"]' in text
    policy = write(tmp_path / "policy.yaml", text)
    (row,) = cli("scan", table, "--policy", policy, "--json").json()["tables"]
    assert row["matchedRules"] == ["engines-keep-access"]


def test_it_prints_no_policy_without_tables_or_engines(tmp_path):
    make_table(tmp_path / "lake/t", PLAIN)
    (tmp_path / "empty").mkdir()
    for arguments in (
        [tmp_path / "lake"],
        [tmp_path / "lake", "--engine", "no-such-engine"],
        [tmp_path / "empty", "--engine", OLD],
        [tmp_path / "lake", tmp_path / "missing", "--engine", OLD],
    ):
        assert cli("policy", "init", *arguments, code=2).out == ""
