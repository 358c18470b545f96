#ifndef CLIENT_CLI_HELP_H_
#define CLIENT_CLI_HELP_H_

// The text that ends each command's --help.

namespace deltapolicy::cli::help {

inline constexpr const char* kMain = R"(Examples:
  delta-policy validate table.properties
  delta-policy plan set /data/orders delta.enableDeletionVectors=true
  delta-policy audit /data/orders

Exit codes: 0 allowed, 1 denied or refused, 2 bad usage or an unreadable file,
3 no answer from the server. Run `delta-policy COMMAND --help` for more.)";

inline constexpr const char* kShared = R"(
To ask a server, see the options in `delta-policy --help`.)";

inline constexpr const char* kProperties = R"(
A file of properties is a JSON object, Java .properties, spark-defaults.conf, or
the output of SHOW TBLPROPERTIES (boxed, CSV or TSV). "-" is standard input.
)";

inline constexpr const char* kTable = R"(
TABLE is a table's folder or URI (s3://, abfss://, gs://), or a file ("-" for
standard input) that holds a Table as JSON, the --json output of plan,
check-commit or audit, lines of a Delta log, the table's displayed properties, or
the output of DESCRIBE DETAIL or DESCRIBE TABLE EXTENDED.
)";

inline constexpr const char* kClassify = R"(Examples:
  delta-policy classify delta.feature.deletionVectors delta.apendOnly
  delta-policy classify --properties table.properties
)";

inline constexpr const char* kFeatures =
    R"(Only delta.feature.* keys count here. `plan create` gives every feature that a
new table would get.

Example:
  echo 'delta.feature.rowTracking=supported' | delta-policy features
)";

inline constexpr const char* kMerge = R"(Examples:
  delta-policy merge table.properties --session spark-defaults.conf
  delta-policy merge -p delta.appendOnly=true \
    --conf spark.databricks.delta.properties.defaults.checkpointInterval=50
)";

inline constexpr const char* kValidate = R"(Examples:
  delta-policy validate table.properties
  spark-sql -e 'SHOW TBLPROPERTIES orders' | delta-policy validate
)";

inline constexpr const char* kList = R"(Example:
  delta-policy list engines --json
)";

inline constexpr const char* kDescribe = R"(Example:
  delta-policy describe /data/orders --at-version 12
)";

inline constexpr const char* kPlan =
    R"(Nothing is changed. One plan's --json output is a TABLE for the next:
  delta-policy plan create delta.columnMapping.mode=name --json |
    delta-policy plan add-feature - deletionVectors
)";

inline constexpr const char* kCreate = R"(Example:
  delta-policy plan create --schema schema.json --partition-by day \
    delta.enableChangeDataFeed=true
)";

inline constexpr const char* kReplace = R"(Example:
  delta-policy plan replace /data/orders --schema schema.json --cluster-by id
)";

inline constexpr const char* kSet = R"(Example:
  delta-policy plan set /data/orders delta.enableDeletionVectors=true
)";

inline constexpr const char* kUnset = R"(Example:
  delta-policy plan unset /data/orders delta.appendOnly
)";

inline constexpr const char* kAddColumns = R"(Example:
  delta-policy plan add-columns /data/orders 'at TIMESTAMP_NTZ, address.zip STRING FIRST'
)";

inline constexpr const char* kRenameColumn = R"(Example:
  delta-policy plan rename-column /data/orders address.zip postcode
)";

inline constexpr const char* kDropColumns = R"(Example:
  delta-policy plan drop-columns /data/orders note address.zip
)";

inline constexpr const char* kAlterColumn = R"(Example:
  delta-policy plan alter-column /data/orders amount --type bigint
)";

inline constexpr const char* kDropConstraint = R"(Example:
  delta-policy plan drop-constraint /data/orders positive
)";

inline constexpr const char* kClusterBy = R"(Example:
  delta-policy plan cluster-by /data/orders day customer
)";

inline constexpr const char* kCheckSql =
    R"(The scripts run against tables in memory, and nothing is changed.

Examples:
  delta-policy check-sql migrations --policy policy.yaml --var env=prod
  delta-policy check-sql setup.py --vendor databricks --session cluster.json
  delta-policy check-sql V7.sql --table prod.bi.orders=/data/orders
)";

inline constexpr const char* kAddConstraint = R"(Example:
  delta-policy plan add-constraint /data/orders positive 'amount > 0'
)";

inline constexpr const char* kAddFeature = R"(Example:
  delta-policy plan add-feature /data/orders rowTracking
)";

inline constexpr const char* kDropFeature = R"(Example:
  delta-policy plan drop-feature /data/orders deletionVectors
)";

inline constexpr const char* kDiff = R"(Examples:
  delta-policy diff /data/orders desired.properties --exit-code
  delta-policy diff shown.tsv desired.json --sql --table-name prod.sales.orders
)";

inline constexpr const char* kCheckCommit =
    R"(A commit that lies in a _delta_log is checked against the version before it.
Any other, without --table, is checked as a table's first commit.

Examples:
  delta-policy check-commit next.json --table /data/orders
  delta-policy check-commit /data/orders/_delta_log/00000000000000000007.json
)";

inline constexpr const char* kAudit =
    R"(Shows when each feature arrived and each fault began. It never writes.

Examples:
  delta-policy audit /data/orders
  delta-policy audit /data/orders --policy policy.yaml --table-name prod.bi.orders
)";

inline constexpr const char* kCompat = R"(Examples:
  delta-policy compat /data/orders
  delta-policy compat /data/orders --engine delta-spark@3.3.2 --require read
)";

inline constexpr const char* kCheckTable = R"(Examples:
  delta-policy check-table /data/orders --policy policy.yaml --table-name prod.bi.orders
  delta-policy check-table s3://lake/orders --engine duckdb --require write
)";

inline constexpr const char* kScan =
    R"(It never writes to a table. It exits 0 when every table is healthy, 1 when one is
not, and 2 when a ROOT does not exist or no table is found.

Examples:
  delta-policy scan /data s3://lake/prod --engine trino --html report.html
  delta-policy scan s3://lake --policy policy.yaml --since 25h
  delta-policy scan s3://lake --policy policy.yaml --csv \
    --name-pattern 'lake/([^/]+)/([^/]+)/([^/]+)$'
)";

inline constexpr const char* kRequirements = R"(Example:
  delta-policy requirements prod.bi.orders --policy policy.yaml
)";

inline constexpr const char* kPolicyInit =
    R"(The policy is in warn mode, so it reports and stops nothing.

Examples:
  delta-policy policy init /data/lake --engine polars --engine trino@476
)";

inline constexpr const char* kPolicyCheck = R"(Example:
  delta-policy policy check policy.yaml
)";

inline constexpr const char* kPolicyTest = R"(Example:
  delta-policy policy test --policy policy.yaml policy_test.yaml

where policy_test.yaml holds:
  version: 1
  tests:
    - name: BI tables refuse deletion vectors
      plan:
        table_name: prod.bi.orders
        create: {properties: {delta.enableDeletionVectors: true}}
      expect: {verdict: denied, rules: [bi-stays-readable]}
)";

}  // namespace deltapolicy::cli::help

#endif  // CLIENT_CLI_HELP_H_
