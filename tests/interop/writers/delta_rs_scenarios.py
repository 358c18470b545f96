"""What real delta-rs does to tables with data."""

import datetime
import pathlib
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import (
    CommitProperties,
    DeltaTable,
    Field,
    TableFeatures,
    Transaction,
    convert_to_deltalake,
    write_deltalake,
)
from deltalake.fs import DeltaStorageHandler
from pyarrow import fs

# It takes a table's folder, or its URI.
Step = Callable[[pathlib.Path | str], object]

ROWS = pa.table({"id": [1, 2, 3, 4], "part": ["a", "a", None, "b"], "v": ["x", "y", "z", None]})
MORE = ROWS.append_column("more", pa.array([1.5] * 4))
NTZ = ROWS.append_column("at", pa.array([datetime.datetime(2020, 1, 1)] * 4, pa.timestamp("us")))
NOT_NULL = ROWS.cast(ROWS.schema.set(0, pa.field("id", pa.int64(), nullable=False)))
GENERATED = ROWS.schema.append(
    pa.field("twice", pa.int64(), metadata={"delta.generationExpression": "id * 2"})
)

APPEND_ONLY = "appendOnly=true"
CDF = "enableChangeDataFeed=true"
DV = "enableDeletionVectors=true"
ICT = "enableInCommitTimestamps=true"
ROW_TRACKING = "enableRowTracking=true"
V2_CHECKPOINT = "checkpointPolicy=v2"


def _properties(settings: tuple[str, ...]) -> dict[str, str]:
    return {f"delta.{key}": value for key, value in (each.split("=") for each in settings)}


def write(*settings: str, rows: pa.Table = ROWS, mode: Any = "append", **options: Any) -> Step:
    configuration = _properties(settings) or None
    return lambda path: write_deltalake(
        path, rows, mode=mode, configuration=configuration, **options
    )


def on_table(action: Callable[[DeltaTable], object]) -> Step:
    return lambda path: action(DeltaTable(path))


# These two pass on the keys that delta-rs does not know, as it offers to.
def create(*settings: str, schema: pa.Schema = ROWS.schema, mode: Any = "error") -> Step:
    return lambda path: DeltaTable.create(
        path, schema, mode, configuration=_properties(settings), raise_if_key_not_exists=False
    )


def alter(*settings: str) -> Step:
    properties = _properties(settings)
    return on_table(lambda t: t.alter.set_table_properties(properties, raise_if_not_exists=False))


def add_feature(name: str) -> Step:
    feature = getattr(TableFeatures, name)
    return on_table(lambda t: t.alter.add_feature(feature, allow_protocol_versions_increase=True))


def restore(version: int, **options: Any) -> Step:
    return on_table(lambda table: table.restore(version, **options))


def merge(rows: pa.Table = ROWS, **options: Any) -> Step:
    return on_table(
        lambda table: (
            table.merge(rows, "t.id = s.id", source_alias="s", target_alias="t", **options)
            .when_matched_update_all()
            .when_not_matched_insert_all()
            .execute()
        )
    )


def convert(rows: pa.Table) -> Step:
    def step(path: pathlib.Path | str) -> None:
        if isinstance(path, pathlib.Path):
            path.mkdir()
        store = fs.PyFileSystem(DeltaStorageHandler(str(path)))
        pq.write_table(rows, "rows.parquet", filesystem=store)
        convert_to_deltalake(path)

    return step


DELETE = on_table(lambda table: table.delete("id = 2"))
UPDATE = on_table(lambda table: table.update({"v": "'u'"}, predicate="id = 1"))
COMPACT = on_table(lambda table: table.optimize.compact())
ZORDER = on_table(lambda table: table.optimize.z_order(["id"]))
VACUUM = on_table(lambda table: table.vacuum(0, dry_run=False, enforce_retention_duration=False))
CHECK = on_table(lambda table: table.alter.add_constraint({"positive": "id > 0"}))
UNCHECK = on_table(lambda table: table.alter.drop_constraint("positive"))
CHECKPOINT = on_table(DeltaTable.create_checkpoint)
CLEAN_LOG = on_table(DeltaTable.cleanup_metadata)
REPLACE_WHERE = write(rows=ROWS.slice(0, 2), mode="overwrite", predicate="part = 'a'")
ALL_DML = [
    DELETE,
    UPDATE,
    merge(),
    REPLACE_WHERE,
    write(),
    COMPACT,
    ZORDER,
    write(mode="overwrite"),
]

FEATURES = (
    *("AppendOnly", "ChangeDataFeed", "CheckConstraints", "ColumnMapping", "DeletionVectors"),
    *("DomainMetadata", "GeneratedColumns", "IcebergCompatV1", "IdentityColumns", "Invariants"),
    *("RowTracking", "TimestampWithoutTimezone", "V2Checkpoint", "VariantType"),
)
SWITCHES = {
    "append_only": APPEND_ONLY,
    "cdf": CDF,
    "dv": DV,
    "row_tracking": ROW_TRACKING,
    "timestamps": ICT,
    "v2_checkpoint": V2_CHECKPOINT,
}

SCENARIOS: dict[str, list[Step]] = {
    "dml_plain": [write(partition_by="part"), *ALL_DML, restore(1), VACUUM],
    "dml_cdf": [write(CDF), *ALL_DML, restore(1)],
    "dml_dv": [write(DV), *ALL_DML],
    "append_only": [write(APPEND_ONLY), write(), COMPACT],
    "constraints": [write(), CHECK, write(), UNCHECK],
    "constraints_with_features": [write(rows=NTZ), CHECK, alter(CDF), DELETE],
    "convert": [convert(ROWS), write()],
    "convert_ntz": [convert(NTZ)],
    "generated": [create(schema=GENERATED), write()],
    "generated_then_dv": [create(schema=GENERATED), alter(DV)],
    "transactions": [
        write(commit_properties=CommitProperties(app_transactions=[Transaction("job", 1)]))
    ],
    "checkpoints": [
        *(write("logRetentionDuration=interval 0 seconds", CDF, rows=NTZ), DELETE, CHECKPOINT),
        *(CLEAN_LOG, UPDATE),
    ],
    "schema_merge": [write(), write(rows=MORE, schema_mode="merge")],
    "schema_merge_ntz": [write(), write(rows=NTZ, schema_mode="merge")],
    "schema_overwrite_ntz": [write(), write(rows=NTZ, mode="overwrite", schema_mode="overwrite")],
    "merge_evolves_schema": [write(), merge(MORE, merge_schema=True)],
    "add_ntz_column": [
        write(),
        on_table(lambda t: t.alter.add_columns(Field("at", "timestamp_ntz"))),
    ],
    "cdf_then_ntz": [write(CDF), write(rows=NTZ, schema_mode="merge")],
    "cdf_then_dv": [write(CDF), CHECK, alter(DV)],
    "append_only_then_feature": [write(APPEND_ONLY), add_feature("DeletionVectors")],
    "ntz": [write(rows=NTZ, partition_by="at"), DELETE],
    "not_null": [write(rows=NOT_NULL), DELETE],
    "not_null_with_ntz": [write(rows=NOT_NULL.append_column("at", NTZ["at"]))],
    "not_null_with_dv": [write(DV, rows=NOT_NULL)],
    "not_null_then_dv": [write(rows=NOT_NULL), alter(DV)],
    "versions_at_creation": [write("minReaderVersion=2", "minWriterVersion=5")],
    "feature_versions_at_creation": [write("minReaderVersion=3", "minWriterVersion=7")],
    "versions_set": [write(), alter("minWriterVersion=4")],
    "restore_across_schema": [write(), write(rows=NTZ, schema_mode="merge"), restore(0)],
    "restore_across_dv": [write(), alter(DV), write(), restore(0)],
    "restore_downgrade": [write(), alter(DV), restore(0, protocol_downgrade_allowed=True)],
    "restore_append_only": [write(APPEND_ONLY), write(), restore(0)],
    "replace": [write(DV), create(mode="overwrite")],
    **{f"add_{name}": [write(), add_feature(name)] for name in FEATURES},
    **{f"create_{name}": [create(setting), write()] for name, setting in SWITCHES.items()},
    **{f"set_{name}": [write(), alter(setting), write()] for name, setting in SWITCHES.items()},
}
