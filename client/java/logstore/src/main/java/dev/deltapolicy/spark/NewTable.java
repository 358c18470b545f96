package dev.deltapolicy.spark;

import dev.deltapolicy.logstore.StatementChecks;
import dev.deltapolicy.v1.PlanTableChangeRequest;
import dev.deltapolicy.v1.Table;
import dev.deltapolicy.v1.TableDefinition;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What every way to create or replace a table has in common. */
final class NewTable {
  private NewTable() {}

  static boolean isDelta(String provider) {
    return provider.equalsIgnoreCase("delta");
  }

  /** A definition with the columns of this StructType, as Delta will store them. */
  static TableDefinition.Builder withColumns(Object schema, boolean fromQuery) {
    Object chars = Scala.object("org.apache.spark.sql.catalyst.util.CharVarcharUtils");
    Object stored = Scala.call(chars, "replaceCharVarcharWithStringInSchema", schema);
    stored = fromQuery ? Scala.get(stored, "asNullable") : stored;
    return TableDefinition.newBuilder()
        .setSchemaString((String) Scala.get(stored, "json"))
        .setAsSelect(fromQuery);
  }

  /** Those of a Scala map of options that become properties. The others may hold secrets. */
  static Map<String, String> propertiesAmong(Object options) {
    Map<String, String> properties = new HashMap<>(Scala.map(options));
    properties.keySet().removeIf(key -> !key.toLowerCase(Locale.ROOT).startsWith("delta."));
    return properties;
  }

  /**
   * Asks whether the table may be made, and gives the policy's defaults for it. Delta adds the
   * session's own.
   */
  static Map<String, String> check(
      Statement statement, Target table, TableDefinition.Builder definition, Optional<Table> old) {
    Map<String, String> session = sessionOf(statement);
    StatementChecks checks = statement.about(old.isPresent() ? "replacing" : "creating", table);
    Map<String, String> defaults = checks.defaults(definition.getPropertiesMap(), session);
    // As Delta will get them. It does not always treat a property as it does a session's default.
    definition.putAllProperties(defaults);
    PlanTableChangeRequest.Builder plan =
        PlanTableChangeRequest.newBuilder().putAllSessionConf(session);
    checks.check(
        old.isPresent()
            ? plan.setCurrent(old.get()).setReplace(definition)
            : plan.setCreate(definition));
    return defaults;
  }

  /** The policy's defaults for a table with these properties of its own. */
  static Map<String, String> defaults(Statement statement, Target table, Map<String, String> own) {
    return statement.about("creating", table).defaults(own, sessionOf(statement));
  }

  private static Map<String, String> sessionOf(Statement statement) {
    return SessionSettings.needed(Scala.map(Scala.get(statement.conf(), "getAllConfs")));
  }
}
