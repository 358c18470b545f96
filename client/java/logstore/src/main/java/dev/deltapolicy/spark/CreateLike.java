package dev.deltapolicy.spark;

import static dev.deltapolicy.spark.Scala.get;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/** CREATE TABLE LIKE. It writes no data, so a new table is checked when it commits. */
final class CreateLike {
  private CreateLike() {}

  /** Gives the plan with the policy's defaults, below the source's properties. */
  static LogicalPlan prepare(Statement statement, LogicalPlan plan) {
    if ((Boolean) get(plan, "existingTableOpt", "isDefined")) {
      return plan;
    }
    Object entry = get(plan, "table");
    boolean byPath = (Boolean) get(plan, "tableByPath");
    Target table = statement.changes(targetOf(statement, entry, byPath));
    if (table.exists()) {
      statement.checkRegistering(table);
      return plan;
    }
    Object own = get(entry, "properties");
    Map<String, String> added = new HashMap<>(NewTable.defaults(statement, table, Scala.map(own)));
    if (added.isEmpty()) {
      return plan;
    }
    // Delta would impose the source's protocol, which may lack a feature that a default needs.
    Object result = plan;
    Object protocol = get(plan, "protocol");
    if (Scala.optional(protocol).isPresent()) {
      added.putAll(asProperties(get(protocol, "get")));
      added.keySet().removeAll(Scala.map(own).keySet());
      result = Scala.copy(plan, protocol, Option.empty());
    }
    return (LogicalPlan) Scala.copy(result, entry, Scala.copy(entry, own, Scala.plus(own, added)));
  }

  private static Target targetOf(Statement statement, Object entry, boolean byPath) {
    Optional<Path> given =
        Scala.optional(get(entry, "storage", "locationUri")).map(uri -> new Path((URI) uri));
    Object options = get(entry, "storage", "properties");
    if (byPath) {
      return statement.at("", given.get(), options);
    }
    Object id =
        Scala.call(statement.part("catalog"), "qualifyIdentifier", get(entry, "identifier"));
    String name = Target.nameOfIdentifier(id);
    if (given.isPresent() && !given.get().isAbsolute()) {
      // Not every release resolves it against the working folder.
      statement.names.put(null, name);
    }
    Path location =
        given.orElseGet(
            () ->
                statement.managedLocation(
                    (String) get(id, "database", "get"), (String) get(id, "table")));
    return statement.at(name, location, options);
  }

  private static Map<String, String> asProperties(Object protocol) {
    Map<String, String> properties = new HashMap<>();
    properties.put("delta.minReaderVersion", get(protocol, "minReaderVersion").toString());
    properties.put("delta.minWriterVersion", get(protocol, "minWriterVersion").toString());
    for (String feature : Scala.list(get(protocol, "writerFeatureNames"), String.class)) {
      properties.put("delta.feature." + feature, "supported");
    }
    // Only CLUSTER BY may ask for it.
    properties.remove("delta.feature.clustering");
    return properties;
  }
}
