package dev.deltapolicy.spark;

import static dev.deltapolicy.spark.Scala.get;

import dev.deltapolicy.v1.Table;
import dev.deltapolicy.v1.TableDefinition;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;

/** CREATE and REPLACE, which saveAsTable, writeTo, toTable and DeltaTableBuilder all come to. */
final class TableCreation {
  private final Statement statement;
  private final LogicalPlan plan;
  private final boolean replaces;
  private final boolean hasQuery;

  TableCreation(Statement statement, LogicalPlan plan) {
    this.statement = statement;
    this.plan = plan;
    this.replaces = Scala.kind(plan).startsWith("Replace");
    this.hasQuery = Scala.kind(plan).endsWith("AsSelect");
  }

  /** Gives the plan with the policy's defaults. What Spark will refuse or skip is left to it. */
  LogicalPlan prepare() {
    // A plan for Spark's older sources has the same name.
    if (!plan.getClass().getName().contains(".catalyst.")
        || !(get(plan, "name", "catalog") instanceof TableCatalog)) {
      return plan;
    }
    TableCatalog catalog = (TableCatalog) get(plan, "name", "catalog");
    Identifier id = (Identifier) get(plan, "name", "identifier");
    if (!makesDelta(catalog)) {
      if (replaces) {
        CatalogChanges.checkDrop(statement, catalog, id);
      }
      return plan;
    }
    boolean byPath = isPath(id);
    boolean listed = !byPath && catalog.tableExists(id);
    if (listed && !replaces) {
      return plan;
    }
    Optional<Target> found =
        listed ? Target.inCatalog(catalog, id) : Optional.of(unlisted(catalog, id, byPath));
    if (!found.isPresent()) {
      return plan;
    }
    Target table = statement.changes(found.get());
    Optional<Table> old = table.state();
    boolean exists = listed || (byPath && old.isPresent());
    if (exists ? !replaces : replaces && !(Boolean) get(plan, "orCreate")) {
      return plan;
    }
    if (old.isPresent() && !exists && !(replaces && hasQuery)) {
      // Delta commits nothing here, and refuses properties that the table does not have.
      if (!hasQuery) {
        statement.checkRegistering(table);
      }
      return plan;
    }
    if (old.isPresent() && isSaveAsTable()) {
      statement.checkRemovingRows(table);
      return plan;
    }
    return hasNoColumns() ? plan : with(NewTable.check(statement, table, definition(), old));
  }

  private boolean hasNoColumns() {
    return (Boolean) get(plan, "tableSchema", "isEmpty");
  }

  private boolean makesDelta(TableCatalog catalog) {
    Optional<Object> provider = Scala.optional(get(plan, "tableSpec", "provider"));
    if (provider.isPresent()) {
      return NewTable.isDelta((String) provider.get());
    }
    // Other catalogs have a format of their own.
    return catalog.name().equals(Statement.SESSION_CATALOG)
        && NewTable.isDelta(statement.conf().defaultDataSourceName());
  }

  private static boolean isPath(Identifier id) {
    return id.namespace().length == 1
        && NewTable.isDelta(id.namespace()[0])
        && id.name().contains("/")
        && new Path(id.name()).isAbsolute();
  }

  private Target unlisted(TableCatalog catalog, Identifier id, boolean byPath) {
    Object options = hasQuery ? get(plan, "writeOptions") : get(plan, "tableSpec", "options");
    if (byPath) {
      return statement.at("", new Path(id.name()), options);
    }
    String name = Target.nameOf(catalog.name(), id.namespace(), id.name());
    Optional<Path> given =
        Scala.optional(get(plan, "tableSpec", "location")).map(it -> new Path((String) it));
    boolean inSession = catalog.name().equals(Statement.SESSION_CATALOG);
    if (given.isPresent()) {
      Path location = given.get();
      if (!location.isAbsolute()) {
        // Not every release resolves it against the working folder.
        statement.names.put(null, name);
      }
      return inSession ? statement.at(name, location, options) : external(name, location, options);
    }
    if (!inSession || id.namespace().length != 1) {
      return new Target(name, null, Optional::empty);
    }
    return statement.at(name, statement.managedLocation(id.namespace()[0], id.name()), options);
  }

  // Such a catalog may hand out the storage's credentials only once the statement runs. One that
  // gives columns is then taken to make a new table.
  private Target external(String name, Path location, Object options) {
    try {
      Target table = statement.at(name, location, options);
      table.exists();
      return table;
    } catch (Exception unreadable) {
      if (hasNoColumns()) {
        statement.checkRegistering(
            new Target(
                name,
                location,
                () -> {
                  throw Scala.<RuntimeException>rethrow(unreadable);
                }));
      }
      return new Target(name, location, Optional::empty);
    }
  }

  // Its overwrite keeps the table's properties. Delta tells it from a REPLACE by these two signs.
  private boolean isSaveAsTable() {
    return hasQuery
        && (Scala.map(get(plan, "writeOptions")).containsKey("__v1_save_as_table_overwrite")
            || statement.comesFrom("DataFrameWriter"));
  }

  private TableDefinition.Builder definition() {
    TableDefinition.Builder table =
        NewTable.withColumns(get(plan, "tableSchema"), hasQuery)
            .putAllProperties(Scala.map(get(plan, "tableSpec", "properties")))
            .putAllProperties(NewTable.propertiesAmong(get(plan, "tableSpec", "options")));
    if (hasQuery) {
      table.putAllProperties(NewTable.propertiesAmong(get(plan, "writeOptions")));
    }
    for (Transform transform : Scala.list(get(plan, "partitioning"), Transform.class)) {
      for (NamedReference column : transform.references()) {
        if (transform.name().equals("identity")) {
          table.addPartitionColumns(String.join(".", column.fieldNames()));
        } else if (transform.name().endsWith("cluster_by")) {
          table.addClusteringColumns(Target.joined(Arrays.asList(column.fieldNames())));
        }
      }
    }
    return table;
  }

  private LogicalPlan with(Map<String, String> defaults) {
    if (defaults.isEmpty()) {
      return plan;
    }
    Object spec = get(plan, "tableSpec");
    Object own = get(spec, "properties");
    return (LogicalPlan) Scala.copy(plan, spec, Scala.copy(spec, own, Scala.plus(own, defaults)));
  }
}
