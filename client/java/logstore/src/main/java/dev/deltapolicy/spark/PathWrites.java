package dev.deltapolicy.spark;

import static dev.deltapolicy.spark.Scala.get;

import com.google.common.collect.MapMaker;
import dev.deltapolicy.v1.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The writers that make their table if it is missing: save, and a stream's sink. */
final class PathWrites {
  // By identity. Each run of a stream has a sink of its own.
  private static final Map<Object, Target> SINKS = new MapMaker().weakKeys().makeMap();

  private PathWrites() {}

  /** Gives the plan with the policy's defaults among its options. */
  static LogicalPlan prepareSave(Statement statement, LogicalPlan plan) {
    if (!Scala.kind(get(plan, "dataSource")).equals("DeltaDataSource")) {
      return plan;
    }
    Object options = get(plan, "options");
    Optional<Object> path = Scala.optional(Scala.call(options, "get", "path"));
    if (!path.isPresent()) {
      return plan;
    }
    Target table = statement.changes(statement.at("", new Path((String) path.get()), options));
    if (table.exists()) {
      if (get(plan, "mode") == SaveMode.Overwrite) {
        statement.checkRemovingRows(table);
      }
      return plan;
    }
    TableDefinition.Builder definition =
        NewTable.withColumns(get(plan, "query", "schema"), true)
            .putAllProperties(NewTable.propertiesAmong(options));
    Scala.optional(Scala.call(options, "get", "__partition_columns"))
        .ifPresent(encoded -> definition.addAllPartitionColumns(decoded(encoded)));
    Map<String, String> defaults = NewTable.check(statement, table, definition, Optional.empty());
    return defaults.isEmpty()
        ? plan
        : (LogicalPlan) Scala.copy(plan, options, Scala.plus(options, defaults));
  }

  /** Asks before a stream's first batch, and names the table for each. */
  static void prepareBatch(Statement statement, LogicalPlan plan) {
    Object sink = get(plan, "sink");
    if (!Scala.kind(sink).equals("DeltaSink")) {
      return;
    }
    if (!SINKS.containsKey(sink)) {
      Target table = prepareSink(statement, plan, sink);
      // Without its way to the log, which would keep the session and so the sink alive.
      SINKS.put(sink, new Target(table.name, table.location, Optional::empty));
    }
    statement.changes(SINKS.get(sink));
  }

  private static Target prepareSink(Statement statement, LogicalPlan plan, Object sink) {
    Object entry = get(plan, "catalogTable");
    Object options = get(sink, "options", "options");
    Target table = statement.at(Target.nameOf(entry), (Path) get(sink, "path"), options);
    if (Scala.optional(entry).isPresent() || table.exists()) {
      if (get(sink, "outputMode").toString().equals("Complete")) {
        statement.checkRemovingRows(table);
      }
      return table;
    }
    TableDefinition.Builder definition =
        NewTable.withColumns(get(plan, "query", "schema"), true)
            .addAllPartitionColumns(Scala.list(get(sink, "partitionColumns"), String.class));
    // A sink takes no properties. But Spark has cloned this session for the one stream, which
    // writes to no other table.
    SessionSettings.setDefaults(
        statement.conf(), NewTable.check(statement, table, definition, Optional.empty()));
    return table;
  }

  private static List<String> decoded(Object columns) {
    Object sources = Scala.object("org.apache.spark.sql.execution.datasources.DataSourceUtils");
    return Scala.list(Scala.call(sources, "decodePartitioningColumns", columns), String.class);
  }
}
