# The built-in engine profiles, in the policy file's format. docs/engines.md explains the fields,
# and `tests/interop/run engines` checks every profile whose evidence is `run`.
version: 1
engines:
  - id: delta-spark@2.4.0
    source: >-
      delta-io/delta v2.4.0
      core/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [columnMapping, deletionVectors, timestampNtz]
      other_features: blocked
    write:
      versions: [1, 2, 3, 4, 5, 7]
      features: [
        appendOnly, changeDataFeed, checkConstraints, columnMapping, deletionVectors,
        generatedColumns, invariants, timestampNtz]
      other_features: blocked
    notes:
      - DELETE is the only command that can write deletion vectors, and it needs a setting.

  - id: delta-spark@3.0.0
    source: >-
      delta-io/delta v3.0.0
      spark/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [columnMapping, deletionVectors, timestampNtz, v2Checkpoint]
      other_features: blocked
    write:
      versions: [1, 2, 3, 4, 5, 7]
      features: [
        appendOnly, changeDataFeed, checkConstraints, columnMapping, deletionVectors,
        domainMetadata, generatedColumns, icebergCompatV1, invariants, timestampNtz, v2Checkpoint]
      other_features: blocked
    notes:
      - UPDATE writes deletion vectors only when a setting is turned on.

  - id: delta-spark@3.1.0
    source: >-
      delta-io/delta v3.1.0
      spark/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [columnMapping, deletionVectors, timestampNtz, v2Checkpoint]
      other_features: blocked
    write:
      versions: [1, 2, 3, 4, 5, 7]
      features: [
        allowColumnDefaults, appendOnly, changeDataFeed, checkConstraints, clustering,
        columnMapping, deletionVectors, domainMetadata, generatedColumns, icebergCompatV1,
        icebergCompatV2, invariants, timestampNtz, v2Checkpoint]
      other_features: blocked
      conditions:
        - when_supported: clustering
          access: limited
          reason: clustering is a preview, behind a Spark setting that is off by default

  - id: delta-spark@3.2.1
    source: >-
      delta-io/delta v3.2.1
      spark/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [
        columnMapping, deletionVectors, timestampNtz, typeWidening-preview, v2Checkpoint,
        vacuumProtocolCheck]
      other_features: blocked
      conditions:
        - &widening_to_integer_only
          when_active: typeWidening-preview
          access: limited
          reason: &beyond_integer it refuses the table once a column is widened beyond integer
    write:
      versions: [1, 2, 3, 4, 5, 7]
      features: [
        allowColumnDefaults, appendOnly, changeDataFeed, checkConstraints, clustering,
        columnMapping, deletionVectors, domainMetadata, generatedColumns, icebergCompatV1,
        icebergCompatV2, inCommitTimestamp-preview, invariants, rowTracking, timestampNtz,
        typeWidening-preview, v2Checkpoint, vacuumProtocolCheck]
      other_features: blocked
    notes:
      - Type widening and in-commit timestamps are accepted under their preview names alone.

  - id: delta-spark@3.3.2
    source: >-
      delta-io/delta v3.3.2
      spark/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: run
    read:
      versions: [1, 2, 3]
      features: [
        columnMapping, deletionVectors, timestampNtz, typeWidening, typeWidening-preview,
        v2Checkpoint, vacuumProtocolCheck, variantType-preview]
      other_features: blocked
      conditions:
        - *widening_to_integer_only
        - when_active: typeWidening
          access: limited
          reason: *beyond_integer
        - when_active: variantType-preview
          access: blocked
          reason: it runs on Spark 3.5, which has no variant type
    write:
      versions: [1, 2, 3, 4, 5, 6, 7]
      features: [
        allowColumnDefaults, appendOnly, changeDataFeed, checkConstraints, checkpointProtection,
        clustering, columnMapping, coordinatedCommits-preview, deletionVectors, domainMetadata,
        generatedColumns, icebergCompatV1, icebergCompatV2, identityColumns, inCommitTimestamp,
        invariants, rowTracking, timestampNtz, typeWidening, typeWidening-preview, v2Checkpoint,
        vacuumProtocolCheck, variantType-preview]
      other_features: blocked
    notes:
      - Variant is accepted under its preview name alone, and in-commit timestamps no longer are.

  - id: delta-spark@4.0.1
    source: >-
      delta-io/delta v4.0.1
      spark/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [
        catalogManaged, columnMapping, deletionVectors, timestampNtz, typeWidening,
        typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding-preview,
        variantType, variantType-preview]
      other_features: blocked
    write:
      versions: [1, 2, 3, 4, 5, 6, 7]
      features: [
        allowColumnDefaults, appendOnly, catalogManaged, changeDataFeed, checkConstraints,
        checkpointProtection, clustering, columnMapping, coordinatedCommits-preview,
        deletionVectors, domainMetadata, generatedColumns, icebergCompatV1, icebergCompatV2,
        identityColumns, inCommitTimestamp, invariants, rowTracking, timestampNtz, typeWidening,
        typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding-preview,
        variantType, variantType-preview]
      other_features: blocked
    notes:
      - Variant shredding is accepted under its preview name alone.
      - This does not describe 4.0.0, where catalogManaged is called catalogOwned-preview.

  - id: delta-spark@4.1.0
    source: >-
      delta-io/delta v4.1.0
      spark/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [
        catalogManaged, columnMapping, deletionVectors, timestampNtz, typeWidening,
        typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked
    write:
      versions: [1, 2, 3, 4, 5, 6, 7]
      features: [
        allowColumnDefaults, appendOnly, catalogManaged, changeDataFeed, checkConstraints,
        checkpointProtection, clustering, columnMapping, coordinatedCommits-preview,
        deletionVectors, domainMetadata, generatedColumns, icebergCompatV1, icebergCompatV2,
        identityColumns, inCommitTimestamp, invariants, materializePartitionColumns, rowTracking,
        timestampNtz, typeWidening, typeWidening-preview, v2Checkpoint, vacuumProtocolCheck,
        variantShredding, variantShredding-preview, variantType, variantType-preview]
      other_features: blocked

  - id: delta-spark@4.2.0
    source: >-
      delta-io/delta v4.2.0
      spark/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [
        catalogManaged, columnMapping, deletionVectors, timestampNtz, typeWidening,
        typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked
    write:
      versions: [1, 2, 3, 4, 5, 6, 7]
      features: [
        allowColumnDefaults, appendOnly, catalogManaged, changeDataFeed, checkConstraints,
        checkpointProtection, clustering, columnMapping, coordinatedCommits-preview,
        deletionVectors, domainMetadata, generatedColumns, icebergCompatV1, icebergCompatV2,
        identityColumns, inCommitTimestamp, invariants, materializePartitionColumns, rowTracking,
        timestampNtz, typeWidening, typeWidening-preview, v2Checkpoint, vacuumProtocolCheck,
        variantShredding, variantShredding-preview, variantType, variantType-preview]
      other_features: blocked

  - id: delta-spark@4.3.1
    source: >-
      delta-io/delta v4.3.1
      spark/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [
        catalogManaged, columnMapping, deletionVectors, geospatial, geospatial-dev, timestampNtz,
        typeWidening, typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked
    write:
      versions: [1, 2, 3, 4, 5, 6, 7]
      features: [
        allowColumnDefaults, appendOnly, catalogManaged, changeDataFeed, checkConstraints,
        checkpointProtection, clustering, columnMapping, coordinatedCommits-preview,
        deletionVectors, domainMetadata, generatedColumns, geospatial, geospatial-dev,
        icebergCompatV1, icebergCompatV2, icebergCompatV3, identityColumns, inCommitTimestamp,
        invariants, materializePartitionColumns, rowTracking, timestampNtz, typeWidening,
        typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked

  - id: delta-spark@4.4.0
    source: >-
      delta-io/delta v4.4.0
      spark/src/main/scala/org/apache/spark/sql/delta/TableFeature.scala
    evidence: run
    read:
      versions: [1, 2, 3]
      features: [
        catalogManaged, columnMapping, deletionVectors, geospatial, geospatial-dev, timestampNtz,
        typeWidening, typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked
      conditions:
        - when_active: geospatial
          access: blocked
          reason: &geo_preview geospatial columns need a Spark setting that is off by default
        - when_active: geospatial-dev
          access: blocked
          reason: *geo_preview
    write:
      versions: [1, 2, 3, 4, 5, 6, 7]
      features: [
        allowColumnDefaults, appendOnly, catalogManaged, changeDataFeed, checkConstraints,
        checkpointProtection, clustering, columnMapping, coordinatedCommits-preview,
        deletionVectors, domainMetadata, generatedColumns, geospatial, geospatial-dev,
        icebergCompatV1, icebergCompatV2, icebergCompatV3, identityColumns, inCommitTimestamp,
        invariants, materializePartitionColumns, rowTracking, timestampNtz, typeWidening,
        typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked
    notes:
      - A Spark setting makes it accept adaptiveMetadata-preview; the profile assumes the default.
      - On Spark 4.0, a setting can turn the variant features off.
      - A catalogManaged table is reached through its catalog, and OPTIMIZE, VACUUM and REORG are
        restricted on it.

  - id: delta-kernel-java@4.4.0
    source: >-
      delta-io/delta v4.4.0
      kernel/kernel-api/src/main/java/io/delta/kernel/internal/tablefeatures/TableFeatures.java
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [
        catalogManaged, columnMapping, deletionVectors, geospatial, timestampNtz, typeWidening,
        typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked
    write:
      versions: [1, 2, 3, 4, 5, 6, 7]
      features: [
        allowColumnDefaults, appendOnly, catalogManaged, changeDataFeed, checkConstraints,
        checkpointProtection, clustering, collations, collations-preview, columnMapping,
        deletionVectors, domainMetadata, generatedColumns, geospatial, icebergCompatV2,
        icebergCompatV3, icebergWriterCompatV1, icebergWriterCompatV3, identityColumns,
        inCommitTimestamp, invariants, materializePartitionColumns, rowTracking, timestampNtz,
        typeWidening, typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked
      conditions:
        - &no_invariants
          when_active: invariants
          access: blocked
          reason: it cannot enforce column invariants
        - when_active: checkConstraints
          access: blocked
          reason: it cannot enforce CHECK constraints
        - &no_generated_columns
          when_active: generatedColumns
          access: blocked
          reason: it cannot compute generated columns
        - &no_identity_columns
          when_active: identityColumns
          access: blocked
          reason: it cannot assign identity values
        - &no_change_files
          when_active: changeDataFeed
          access: limited
          reason: with the change data feed on, one commit cannot both add and remove data
        - when_active: columnMapping
          access: limited
          reason: it commits to a column-mapped table, but transformLogicalData refuses its rows
        - when_active: variantType
          access: limited
          reason: &no_variant_rows it commits, but transformLogicalData refuses variant columns
        - when_active: variantType-preview
          access: limited
          reason: *no_variant_rows
    notes:
      - It does not clean up the log of a table that lists checkpointProtection.

  - id: delta-kernel-rs@0.27.1
    source: >-
      delta-io/delta-kernel-rs v0.27.1
      kernel/src/table_features/mod.rs
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [
        catalogManaged, catalogOwned-preview, columnMapping, deletionVectors, timestampNtz,
        typeWidening, typeWidening-preview, v2Checkpoint, vacuumProtocolCheck, variantShredding,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked
      conditions:
        - when_supported: catalogManaged
          when_property: delta.enableInCommitTimestamps
          values: ["false"]
          access: blocked
          reason: a catalog-managed table must have in-commit timestamps on
    write:
      versions: [1, 2, 7]
      features: [
        allowColumnDefaults, appendOnly, catalogManaged, catalogOwned-preview, changeDataFeed,
        clustering, columnMapping, deletionVectors, domainMetadata, icebergCompatV3,
        inCommitTimestamp, invariants, materializePartitionColumns, rowTracking, timestampNtz,
        v2Checkpoint, vacuumProtocolCheck, variantShredding, variantShredding-preview, variantType,
        variantType-preview]
      other_features: blocked
      conditions:
        - *no_invariants
        - *no_change_files
        - when_supported: rowTracking
          when_property: delta.rowTrackingSuspended
          values: ["false"]
          access: limited
          reason: it cannot remove files unless row tracking is suspended
        - when_supported: icebergCompatV3
          when_property: delta.columnMapping.mode
          values: [none]
          access: blocked
          reason: icebergCompatV3 needs column mapping on, even while it is itself off
        - when_supported: icebergCompatV3
          when_property: delta.enableRowTracking
          values: ["false"]
          access: blocked
          reason: icebergCompatV3 needs row tracking on, even while it is itself off
    notes:
      - A catalogManaged table needs a catalog's committer, and its change feed cannot be read.
      - Cargo features still in development add geospatial reads and adaptiveMetadata-preview.
      - It also takes the name timestampWithoutTimezone for timestampNtz.

  - id: delta-rs-python@1.5.0
    source: >-
      delta-io/delta-rs python-v1.5.0
      crates/core/src/kernel/transaction/protocol.rs
    evidence: run
    read:
      versions: [1, 3]
      features: [deletionVectors, timestampNtz]
      other_features: blocked
    write: &delta_rs_1_5_write
      versions: [1, 2, 3, 4, 7]
      features: [
        appendOnly, changeDataFeed, checkConstraints, deletionVectors, generatedColumns, invariants,
        timestampNtz]
      other_features: blocked
    notes:
      - Reads go through DataFusion (QueryBuilder). For PyArrow, see delta-rs-python-pyarrow.
      - QueryBuilder skips this release's protocol check. In a run it returned the right rows with
        column mapping, type widening, V2 checkpoints, unshredded variants and
        vacuumProtocolCheck, but nulls where only field ids could find the columns. The profile
        keeps to what the release declares.

  - id: delta-rs-python@1.6.3
    source: >-
      delta-io/delta-rs python-v1.6.3
      crates/core/src/kernel/transaction/protocol.rs
    evidence: run
    read:
      versions: [1, 2, 3]
      features: [
        columnMapping, deletionVectors, timestampNanos, timestampNtz, v2Checkpoint, variantType,
        variantType-preview]
      other_features: blocked
      conditions:
        - when_active: columnMapping
          when_property: delta.columnMapping.mode
          values: [id]
          access: limited
          reason: it ignores field ids, and reads nulls from a file whose columns have other names
    write: &delta_rs_1_6_write
      versions: [1, 2, 3, 4, 5, 7]
      features: [
        appendOnly, changeDataFeed, checkConstraints, columnMapping, deletionVectors,
        generatedColumns, invariants, timestampNanos, timestampNtz, v2Checkpoint, variantType,
        variantType-preview]
      other_features: blocked
      conditions:
        - when_active: columnMapping
          access: limited
          reason: OPTIMIZE, ADD COLUMN and schema evolution are refused on a column-mapped table
    notes:
      - Reads go through DataFusion (QueryBuilder). For PyArrow, see delta-rs-python-pyarrow.
      - It cannot turn column mapping on, or read the change feed of a column-mapped table.
      - timestampNanos is its own experiment, and no part of the Delta protocol.

  - id: delta-rs-python-pyarrow@1.5.0
    source: >-
      delta-io/delta-rs python-v1.5.0
      python/deltalake/table.py
    evidence: run
    read:
      versions: [1, 3]
      features: [timestampNtz]
      other_features: blocked
    write: *delta_rs_1_5_write
    notes:
      - Reads go through to_pyarrow_dataset, as do to_pyarrow_table and to_pandas.

  - id: delta-rs-python-pyarrow@1.6.3
    source: >-
      delta-io/delta-rs python-v1.6.3
      python/deltalake/table.py
    evidence: run
    read:
      versions: [1, 3]
      features: [timestampNtz, variantType, variantType-preview]
      other_features: blocked
    write: *delta_rs_1_6_write
    notes:
      - Reads go through to_pyarrow_dataset, as do to_pyarrow_table and to_pandas.

  - id: trino@449
    source: >-
      trinodb/trino 449, as the sources jar of io.trino:trino-delta-lake:
      DeltaLakeSchemaSupport.java and DeltaLakeMetadata.java
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [columnMapping, deletionVectors, timestampNtz, v2Checkpoint, vacuumProtocolCheck]
      other_features: blocked
    write:
      versions: [1, 2, 3, 4, 5, 6, 7]
      features: [
        appendOnly, changeDataFeed, checkConstraints, columnMapping, generatedColumns,
        identityColumns, invariants, timestampNtz, vacuumProtocolCheck]
      other_features: blocked
      conditions:
        - *no_generated_columns
        - *no_identity_columns
        - when_listed: generatedColumns
          access: blocked
          reason: &only_implied it accepts this feature only where a legacy version implies it
        - when_listed: identityColumns
          access: blocked
          reason: *only_implied
    notes:
      - On some file systems it writes only with delta.enable-non-concurrent-writes set.
      - Later releases do more, such as reading widened types and writing deletion vectors.

  - id: duckdb-delta@v1.5-variegata
    source: >-
      duckdb/duckdb-delta 45c40878601b54b4188b09e08732fe0d576ad222
      CMakeLists.txt
    evidence: source
    read:
      versions: [1, 2, 3]
      features: [
        catalogManaged, catalogOwned-preview, columnMapping, deletionVectors, timestampNtz,
        typeWidening, typeWidening-preview, v2Checkpoint, vacuumProtocolCheck,
        variantShredding-preview, variantType, variantType-preview]
      other_features: blocked
    write:
      versions: [1, 2, 7]
      features: [
        appendOnly, catalogManaged, catalogOwned-preview, changeDataFeed, clustering, columnMapping,
        deletionVectors, domainMetadata, inCommitTimestamp, invariants, materializePartitionColumns,
        rowTracking, timestampNtz, v2Checkpoint, vacuumProtocolCheck, variantShredding-preview,
        variantType, variantType-preview]
      other_features: blocked
      at_best: limited
      reason: it only appends
    notes:
      - The lists are those of delta-kernel-rs 0.21.0, which the extension pins. What DuckDB itself
        does with each feature was not checked.
      - For a catalogManaged table, the catalog must pass log_tail and max_catalog_version.

  - id: fabric-sql-endpoint@docs-2026-05-08
    source: >-
      MicrosoftDocs/fabric-docs 00e1f3018a7b5c44a90d9907de35e01a4bb17e66
      docs/fundamentals/delta-lake-interoperability.md
    evidence: docs
    read:
      features: [columnMapping, deletionVectors, typeWidening]
      refused_features: [timestampNtz, v2Checkpoint, variantType, variantType-preview]
      conditions:
        - when_active: columnMapping
          when_property: delta.columnMapping.mode
          values: [id]
          access: blocked
          reason: it maps columns by name only
    write: &read_only
      at_best: blocked
      reason: it only reads

  - id: fabric-direct-lake@docs-2026-05-08
    source: >-
      MicrosoftDocs/fabric-docs 00e1f3018a7b5c44a90d9907de35e01a4bb17e66
      docs/fundamentals/delta-lake-interoperability.md
    evidence: docs
    read:
      features: [columnMapping, deletionVectors, typeWidening]
      refused_features: [timestampNtz, v2Checkpoint, variantType, variantType-preview]
    write: *read_only

  - id: clickhouse@25.6+
    source: >-
      ClickHouse/clickhouse-docs 20eae1593b381499eac377713bcb94a3bdc82c83
      docs/use-cases/data_lake/support-matrix.md
    evidence: docs
    read:
      features: [columnMapping, deletionVectors]
    write:
      at_best: limited
      reason: it only inserts, and only when a setting is turned on
    notes:
      - It reads through delta-kernel-rs, but not on Azure.
