"""The tables with data whose commits are damaged. Each has a column `id` of positive numbers."""

from tests.interop.mutants.damage import parse
from tests.interop.writers import spark_steps as s
from tests.interop.writers.spark_steps import (
    APPEND_ONLY,
    CDF,
    DELETE,
    DV,
    ICT,
    INSERT,
    MAPPING,
    OPTIMIZE,
    PARTITIONED,
    ROW_TRACKING,
    UPDATE,
    WIDENING,
    Step,
    alter,
    create,
    create_as,
)

TYPED = (
    "SELECT * FROM VALUES (1, 7, DATE'2020-01-02', TIMESTAMP'2020-01-02 03:04:05.5', 1.50BD, true)"
    ", (2, -8, DATE'1999-12-31', NULL, -0.25BD, false) AS r(id, n, d, ts, price, ok)"
)
NESTED = (
    "SELECT 1 AS id, named_struct('a', 2, 'b', array('x')) AS s, map('k', 1.5D) AS m,"
    " 2.25BD AS price, DATE'2020-01-02' AS d"
)
COMMENT = "ALTER TABLE $t ALTER COLUMN id COMMENT 'the key'"
# Always a last step: no engine can show the later loss of a column that has no values.
ADD_COLUMN = "ALTER TABLE $t ADD COLUMN more DECIMAL(8, 2)"

# Delta Spark 4.4 also writes partition values into data files, which hides the loss of a partition
# column. Most writers do not.
SETTINGS = {"spark.databricks.delta.properties.defaults.writePartitionColumnsToParquet": "false"}


def change_a_physical_name(place: s.Place) -> None:
    """As in a table converted from Iceberg, only its id then finds the column in the files."""
    commits = sorted(place.path.glob("_delta_log/*.json"))
    (metadata,) = (
        each["metaData"] for each in parse(commits[0].read_bytes()) if "metaData" in each
    )
    name = metadata["schemaString"]["fields"][-1]["metadata"]["delta.columnMapping.physicalName"]
    for file in commits:
        file.write_text(file.read_text().replace(name, "col-renamed"))


TABLES: dict[str, list[Step]] = {
    "plain": [
        *(create_as(), s.save("append", txnAppId="job", txnVersion="1"), UPDATE),
        *("ALTER TABLE $t ADD CONSTRAINT positive CHECK (id > 0)", ADD_COLUMN),
    ],
    "partitioned": [create_as(CDF, layout=PARTITIONED), DELETE, COMMENT],
    "typed_partitions": [
        create_as(layout="PARTITIONED BY (n, d, ts, price, ok)", query=TYPED),
        *(f"INSERT INTO $t {TYPED}", COMMENT),
    ],
    "nested": [create_as(query=NESTED), f"INSERT INTO $t {NESTED}", COMMENT],
    "vectors": [create_as(DV), DELETE, UPDATE, OPTIMIZE],
    "mapped": [
        *(create_as(layout=PARTITIONED), alter(MAPPING)),
        *("ALTER TABLE $t RENAME COLUMN v TO w", INSERT, ADD_COLUMN),
    ],
    "mapped_by_id": [
        *(create_as("columnMapping.mode=id", query=NESTED), f"INSERT INTO $t {NESTED}", COMMENT),
        change_a_physical_name,
    ],
    "tracked": [create_as(ROW_TRACKING, ICT, DV), INSERT, DELETE, alter("checkpointInterval=50")],
    "clustered": [create_as(layout="CLUSTER BY (id)"), "ALTER TABLE $t CLUSTER BY (v)", COMMENT],
    "append_only": [create_as(APPEND_ONLY), INSERT, OPTIMIZE],
    "widened": [create_as(WIDENING), "ALTER TABLE $t ALTER COLUMN id TYPE BIGINT", INSERT],
    "constrained": [
        create(
            "feature.allowColumnDefaults=supported",
            columns="id INT NOT NULL, part CHAR(1), v VARCHAR(5) DEFAULT 'd'",
        ),
        *(INSERT, COMMENT),
    ],
    "computed": [
        *(s.create_with_computed_columns, "INSERT INTO $t (id, v) VALUES (5, 'x'), (7, 'y')"),
        COMMENT,
    ],
}
