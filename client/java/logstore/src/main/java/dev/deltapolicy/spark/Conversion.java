package dev.deltapolicy.spark;

import static dev.deltapolicy.spark.Scala.get;

import java.net.URI;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.ExternalCommandRunner;
import scala.Function0;

/** CONVERT TO DELTA. It writes no data, so a new table is checked when it commits. */
final class Conversion {
  private Conversion() {}

  /** Gives a plan that converts with the policy's defaults. */
  static LogicalPlan prepare(Statement statement, LogicalPlan plan) {
    Object id = get(plan, "tableIdentifier");
    String last = (String) get(id, "table");
    Object catalog = statement.part("catalog");
    if (last.contains("/")) {
      Target table = statement.changes(statement.at("", new Path(last), Scala.emptyMap()));
      return table.exists() ? plan : withDefaults(statement, plan, table, Collections.emptyMap());
    }
    if (!(Boolean) Scala.call(catalog, "tableExists", id)) {
      return plan;
    }
    Object entry = Scala.call(catalog, "getTableMetadata", id);
    Optional<Object> location = Scala.optional(get(entry, "storage", "locationUri"));
    String provider = (String) Scala.optional(get(entry, "provider")).orElse("");
    if (!location.isPresent() || NewTable.isDelta(provider)) {
      return plan;
    }
    String name = Target.nameOfIdentifier(Scala.call(catalog, "qualifyIdentifier", id));
    Object options = get(entry, "storage", "properties");
    Target table = statement.changes(statement.at(name, new Path((URI) location.get()), options));
    if (table.exists()) {
      // Its folder was converted before, so Delta may change nothing but the catalog.
      statement.checkRegistering(table);
      return plan;
    }
    return withDefaults(statement, plan, table, NewTable.propertiesAmong(get(entry, "properties")));
  }

  // The command takes no properties, so it runs in a copy of the session that has the defaults.
  private static LogicalPlan withDefaults(
      Statement statement, LogicalPlan plan, Target table, Map<String, String> own) {
    Map<String, String> defaults = NewTable.defaults(statement, table, own);
    if (defaults.isEmpty()) {
      return plan;
    }
    ExternalCommandRunner runner =
        (text, options) -> {
          SparkSession copy = statement.copyOfSession();
          SessionSettings.setDefaults(copy.sessionState().conf(), defaults);
          Function0<Object> convert = () -> Scala.call(plan, "run", copy);
          Scala.call(copy, "withActive", convert);
          return new String[0];
        };
    Object commands =
        Scala.object("org.apache.spark.sql.execution.command.ExternalCommandExecutor");
    return (LogicalPlan)
        Scala.call(commands, "apply", runner, "CONVERT TO DELTA", Scala.emptyMap());
  }
}
