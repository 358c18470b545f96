# What Unity Catalog requires of a managed Delta table. The facts are from unitycatalog/unitycatalog
# v0.6.0, server/src/main/java/io/unitycatalog/server/service/delta/UcManagedDeltaContract.java.
#
# Where this file and that contract differ:
# - Only the catalog can check that io.unitycatalog.tableId is the id that it gave out.
# - The catalog wants each property spelled out. A policy compares values, so the two
#   checkpoint.writeStats keys are also under require_keys: a default alone would satisfy them.
# - A server setting lets tables with delta.enableIcebergCompatV2 go without deletion vectors.
#   This file follows the default, which does not.
version: 1
rules:
  - name: unity-catalog-managed
    description: Unity Catalog accepts a managed table only with these features and properties.
    # Change this to match your managed tables. External tables are not bound by the contract.
    tables: ["managed.*"]
    # These imply the contract's protocol versions, reader 3 and writer 7.
    require_features:
      - catalogManaged
      - deletionVectors
      - inCommitTimestamp
      - v2Checkpoint
      - vacuumProtocolCheck
    require_properties:
      delta.checkpoint.writeStatsAsJson: true
      delta.checkpoint.writeStatsAsStruct: true
      delta.checkpointPolicy: v2
      delta.enableDeletionVectors: true
      delta.enableInCommitTimestamps: true
    require_keys:
      - delta.checkpoint.writeStatsAsJson
      - delta.checkpoint.writeStatsAsStruct
      - io.unitycatalog.tableId

  # The contract suggests these, and accepts a table without them.
  - name: unity-catalog-suggested
    description: Unity Catalog suggests these settings for a managed table.
    tables: ["managed.*"]
    mode: warn
    require_features: [columnMapping, domainMetadata, rowTracking]
    require_properties:
      delta.columnMapping.mode: name
      delta.enableRowTracking: true
      delta.parquet.compression.codec: zstd
      delta.randomizeFilePrefixes: true
