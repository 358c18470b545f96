# Keeps reporting tables readable by Trino, by Python jobs and by an older Spark cluster.
# Change the globs and the versions to yours; docs/engines.md lists the engines.
version: 1
rules:
  - name: bi-stays-readable
    description: Dashboards and Python jobs read these tables directly.
    tables: ["prod.bi.*"]
    locations: ["s3://example-lake/bi/*"]
    # PyArrow is the narrowest of the three: it rules out deletion vectors and column mapping.
    readers: ["trino@449", "delta-rs-python-pyarrow@1.6.3", "delta-spark@3.3.2"]
    writers: ["delta-spark@3.3.2"]
    deny_unknown_features: true
    bounds:
      # VACUUM must not remove files from under a long report.
      delta.deletedFileRetentionDuration: {min: interval 7 days}
      # Readers replay every commit since the last checkpoint.
      delta.checkpointInterval: {max: 100}

  # A rule on trial: it reports, and denies nothing.
  - name: bi-readable-from-fabric
    description: Shows what would break if reports moved to Direct Lake.
    tables: ["prod.bi.*"]
    mode: warn
    readers: ["fabric-direct-lake@docs-2026-05-08"]
