"""What the gateway lets through to the catalog, and the ways round it that must be closed."""

import json
import os

import pytest

from tests.support.tables import add, column, metadata
from tests.unity.stand_in import API
from tests.unity.writer import DENIED_FEATURE, Writer, send

RULE = "bi-stays-readable"


def latest(catalog):
    (table,) = catalog.tables.values()
    return table.latest


def test_good_commits_land(writer, catalog):
    writer.made()
    assert writer.commit(1).status == 200
    writer.write(f"{1:020}.json", writer.text)
    changed = writer.config | {"owner": "finance"}
    staged = writer.stage(2, {"metaData": metadata(changed)})
    assert writer.update(staged, properties=changed, published=1).status == 200
    assert latest(catalog) == 2


def test_a_denied_creation_names_its_rule_and_can_be_corrected(writer, catalog):
    writer.stage_table("typeWidening").create().assert_denied("POLICY_FEATURE_DENIED", RULE)
    assert catalog.tables == {}
    assert writer.made().commit(1).status == 200


def test_the_file_is_checked_and_not_the_request(writer, catalog):
    writer.made().commit(1, DENIED_FEATURE).assert_denied("version 1 of unity.s.bi_orders", RULE)
    writer.commit(1, add("a b%")).assert_denied("INVALID_FILE_PATH")
    assert latest(catalog) == 0


def test_a_rule_covers_only_its_names(gateway):
    assert Writer(gateway.address, "raw").made().commit(1, DENIED_FEATURE).status == 200


def test_the_state_is_read_when_another_gateway_took_the_last_commit(writer, start_gateway, policy):
    Writer(writer.address, "a_first_page").made()
    assert writer.made().commit(1).status == 200
    first = writer.address
    with start_gateway(policy) as other:
        writer.address = other.address
        writer.commit(2, DENIED_FEATURE).assert_denied(RULE)
        wider = metadata(writer.config, [column("id"), column("note")])
        assert writer.commit(2, {"metaData": wider}).status == 200
    writer.address = first
    writer.commit(3, {"metaData": metadata(writer.config)}).assert_denied("EXISTING_FILES_RUINED")


def test_an_empty_table_may_change_its_columns(writer):
    assert (
        writer.made().commit(1, {"metaData": metadata(writer.config, [column("b")])}).status == 200
    )


@pytest.mark.parametrize(
    "lie, cause",
    [
        ({"file-size": 10}, "bytes, and not 10"),
        ({"timestamp": 5}, "timestamp"),
        ({"version": 1.5}, "malformed"),
        ({"version": "1"}, "malformed"),
        ({"file-name": f"../{0:020}.json"}, "file name"),
        ({"file-name": f"{1:020}.x/../../../y.json"}, "file name"),
        ({"file-name": f"{2:020}.a.json"}, "file name"),
        ({"file-name": f"{1:020}.absent.json"}, "cannot read"),
    ],
)
def test_a_request_that_lies_about_its_file_is_denied(writer, catalog, lie, cause):
    writer.made().update(writer.stage(1) | lie).assert_denied(cause)
    assert latest(catalog) == 0


def test_a_request_that_lies_about_the_table_is_denied(writer, catalog):
    lie = {"delta.appendOnly": "true"}
    writer.stage_table().create(properties=lie).assert_denied("delta.appendOnly")
    writer.made().update(writer.stage(1), properties=lie).assert_denied("delta.appendOnly")
    writer.update(properties=lie).assert_denied("only with a commit")
    assert latest(catalog) == 0


def test_a_creation_is_checked_where_the_catalog_has_it(writer):
    decoy = writer.stage_table("typeWidening").location.replace("/lake/", "/decoy/")
    writer.location = decoy
    writer.write(f"{0:020}.json", "")
    writer.create().assert_denied(RULE)


def test_a_new_table_has_no_later_versions(writer):
    writer.stage_table().write(f"{1:020}.json", json.dumps(DENIED_FEATURE))
    writer.create().assert_denied("nothing else")


def test_no_version_is_skipped(writer, catalog):
    writer.made().commit(7).assert_denied("next is not 7")
    writer.write(f"{1:020}.json", json.dumps(DENIED_FEATURE))
    writer.commit(1).assert_denied("never accepted it")
    assert latest(catalog) == 0


def test_the_loser_of_a_race_gets_a_conflict_and_no_verdict(writer, catalog):
    assert writer.made().commit(1).status == 200
    assert writer.commit(1, DENIED_FEATURE).status == 409
    assert writer.update(writer.stage(1), properties={"delta.appendOnly": "true"}).status == 409
    assert b"appendOnly" not in catalog.requests[-1][3]


def test_the_catalog_forgets_no_commit_that_the_log_lacks(writer):
    assert writer.made().commit(1).status == 200
    writer.update(published=1).assert_denied("the log lacks")
    writer.update(published=2).assert_denied("cannot be published")
    writer.write(f"{1:020}.json", writer.text)
    assert writer.update(published=1).status == 200


def test_the_catalog_gets_the_one_reading_that_was_checked(writer, catalog):
    bad = json.dumps(writer.made().update_body(writer.stage(1, DENIED_FEATURE)))
    good = writer.update_body(writer.stage(1))
    twice = bad[:-1] + "," + json.dumps(good)[1:]
    assert writer.send("POST", writer.update_path() + "?table=other", twice).status == 200
    _, target, _, text = catalog.requests[-1]
    assert (json.loads(text), text.count(b".json"), "?" in target) == (good, 1, False)


def test_an_update_must_be_known_and_stand_once(gateway):
    writer = Writer(gateway.address).made()
    body = writer.update_body(writer.stage(1))
    for change, cause in [
        ({"updates": body["updates"] * 2}, "twice"),
        ({"updates": [{"action": "set-location"}]}, "does not know"),
        ({"requirements": []}, "assert-table-uuid"),
    ]:
        writer.send("POST", writer.update_path(), body | change).assert_denied(cause)
    for text in ["[]", "{", '{"a":' + "[" * 100_000 + "]" * 100_000 + "}"]:
        writer.send("POST", writer.update_path(), text).assert_denied("The body")


@pytest.mark.parametrize(
    "old, new",
    [
        ("/delta/", "//delta/"),
        ("/delta/", "/./delta/"),
        ("/delta/", "/x/../delta/"),
        ("/delta/", "/%64elta/"),
        ("/delta/", "/DELTA/"),
        ("/delta/", "/delta;a=b/"),
        ("/delta/", "/delta\\"),
        ("/api/2.1", "/api/2.0"),
        ("/api", "http://127.0.0.1/api"),
        ("$", "/"),
        ("$", "#a"),
        ("$", "%20"),
    ],
)
def test_another_spelling_of_the_route_reaches_nothing(writer, catalog, old, new):
    body = writer.made().update_body(writer.stage(1, DENIED_FEATURE))
    before = len(catalog.requests)
    path = (API + writer.update_path() + "$").replace(old, new).rstrip("$")
    send(writer.address, "POST", path, body).assert_denied("not a route")
    writer.send("PUT", writer.update_path(), body).assert_denied("not a route")
    assert len(catalog.requests) == before


def test_a_rename_neither_leaves_a_rule_nor_brings_in_a_violation(gateway, catalog):
    covered = Writer(gateway.address).made()
    covered.rename("orders").assert_denied("out of the rule", RULE)
    assert covered.rename("bi_sales").status == 200
    Writer(gateway.address, "wide").made("typeWidening").rename("bi_wide").assert_denied(RULE)
    assert Writer(gateway.address, "plain").made().rename("bi_plain").status == 200
    assert {name for *_, name in catalog.tables} == {"bi_sales", "wide", "bi_plain"}
    for path in ["/schemas/unity.s", "/catalogs/unity"]:
        covered.send("PATCH", path, {"new_name": "other"}).assert_denied(RULE)
        assert covered.send("PATCH", path, {"comment": "fine"}).status == 200


def test_the_old_api_finds_a_renamed_table_under_its_new_rule(gateway):
    writer = Writer(gateway.address, "plain", old=True).made()
    assert writer.rename("bi_plain").status == 200
    writer.commit(1, DENIED_FEATURE).assert_denied("unity.s.bi_plain", RULE)


def test_an_external_table_must_comply_when_it_is_registered(writer):
    writer.stage_table("typeWidening").create("EXTERNAL").assert_denied(RULE)
    assert writer.stage_table().create("EXTERNAL").status == 200


@pytest.mark.parametrize("token, status", [("nobody", 401), ("analyst", 403)])
def test_no_storage_is_read_for_a_caller_who_would_be_turned_away(writer, catalog, token, status):
    staged = writer.made().stage(1)
    second = Writer(writer.address, "second", writer.old).stage_table()
    # Whoever opened one of these would wait for ever.
    for file in [*catalog_files(catalog)]:
        os.unlink(file)
        os.mkfifo(file)
    catalog.rights = {"analyst": "read"}
    writer.token = second.token = token
    replies = [
        writer.update(staged),
        writer.rename("bi_x"),
        second.create(),
        second.create("EXTERNAL"),
    ]
    assert [(each.status, each.headers["delta-policy-outcome"]) for each in replies] == [
        (status, None)
    ] * 4


def catalog_files(catalog):
    for folder, _, names in os.walk(catalog.root.removeprefix("file://")):
        yield from (os.path.join(folder, name) for name in names)


def test_storage_is_read_only_below_the_roots(start_gateway, catalog):
    for root, status in [(catalog.root, 200), (catalog.root[:-1], 400)]:
        with start_gateway(f"--storage-root={root}") as gateway:
            reply = Writer(gateway.address, f"t{status}").stage_table().create()
        assert (reply.status, "--storage-root" in reply.text) == (status, status == 400)
