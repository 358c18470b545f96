version: 1
names:
  - {location: "s3://lake/{job}/{schema}/{table}", name: "prod.{schema}.{table}"}
rules:
  - name: bi-stays-readable
    tables: ["prod.bi.*"]
    deny_features: [deletionVectors]
    deny_changes: [drop_column]
