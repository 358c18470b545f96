package dev.deltapolicy.spark;

import static dev.deltapolicy.spark.Scala.get;

import dev.deltapolicy.logstore.StatementChecks;
import dev.deltapolicy.v1.CheckCatalogChangeRequest;
import dev.deltapolicy.v1.DropNamespace;
import dev.deltapolicy.v1.DropTable;
import dev.deltapolicy.v1.RenameTable;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.TableCatalog;

/** Drops, renames and moves make no commit. Some releases plan a drop as an older command. */
final class CatalogChanges {
  private CatalogChanges() {}

  static void checkDrop(Statement statement, LogicalPlan plan) {
    if (Scala.kind(plan).equals("DropTable")) {
      Object catalog = get(plan, "child", "catalog");
      // A temporary view has no such catalog.
      if (catalog instanceof TableCatalog) {
        checkDrop(statement, (TableCatalog) catalog, (Identifier) get(plan, "child", "identifier"));
      }
    } else if (!(Boolean) get(plan, "isView")) {
      TableIdentifier table = (TableIdentifier) get(plan, "tableName");
      Scala.optional(table.database())
          .map(schema -> Identifier.of(new String[] {(String) schema}, table.table()))
          .ifPresent(id -> checkDrop(statement, (TableCatalog) sessionCatalog(statement), id));
    }
  }

  static void checkDrop(Statement statement, TableCatalog catalog, Identifier id) {
    Optional<Target> table = Target.inCatalog(catalog, id);
    if (table.isPresent() && !table.get().name.isEmpty()) {
      DropTable drop = DropTable.getDefaultInstance();
      statement.check("dropping", table.get(), request().setDropTable(drop));
      forgetName(statement, table.get());
    }
  }

  static void checkDropOfSchema(Statement statement, LogicalPlan plan) {
    if (!(Boolean) get(plan, "cascade")) {
      return;
    }
    boolean older = Scala.kind(plan).equals("DropDatabaseCommand");
    CatalogPlugin catalog =
        older ? sessionCatalog(statement) : (CatalogPlugin) get(plan, "namespace", "catalog");
    String[] schema =
        older
            ? new String[] {(String) get(plan, "databaseName")}
            : Scala.list(get(plan, "namespace", "namespace"), String.class).toArray(new String[0]);
    if (catalog instanceof SupportsNamespaces
        && ((SupportsNamespaces) catalog).namespaceExists(schema)
        && mayHoldDelta(catalog, schema)) {
      String name = Target.nameOf(catalog.name(), schema);
      statement.check(
          "dropping the schema",
          new Target(name, null, Optional::empty),
          request().setDropNamespace(DropNamespace.newBuilder().setName(name)));
    }
  }

  static void checkRename(Statement statement, LogicalPlan plan) {
    Object old = get(plan, "child");
    Optional<Target> found = namedTable(old);
    if (!found.isPresent()) {
      return;
    }
    String catalog = ((CatalogPlugin) get(old, "catalog")).name();
    List<String> parts = Scala.list(get(plan, "newName"), String.class);
    String last = parts.remove(parts.size() - 1);
    String[] schema = ((Identifier) get(old, "identifier")).namespace();
    if (parts.size() > schema.length && parts.get(0).equalsIgnoreCase(catalog)) {
      parts.remove(0);
    }
    schema = parts.isEmpty() ? schema : parts.toArray(new String[0]);

    Target table = found.get();
    Object entry = Scala.optional(get(old, "table", "catalogTable")).get();
    boolean moves =
        catalog.equals(Statement.SESSION_CATALOG)
            && get(entry, "tableType", "name").equals("MANAGED");
    String location =
        moves ? statement.managedLocation(schema[0], last).toString() : table.locationText();
    StatementChecks checks = statement.about("renaming", table);
    String name = checks.nameOf(location, Target.nameOf(catalog, schema, last));
    checks.check(
        request().setRenameTable(RenameTable.newBuilder().setNewName(name)), table::state);
    forgetName(statement, table);
  }

  /** SET LOCATION takes a name from one log and gives it to another: a drop, and a registration. */
  static void checkMove(Statement statement, LogicalPlan plan) {
    Optional<Target> old = namedTable(get(plan, "table"));
    if (!old.isPresent()) {
      return;
    }
    String name = old.get().name;
    Path path = new Path((String) get(plan, "location"));
    Object options = get(plan, "table", "table", "catalogTable", "get", "storage", "properties");
    // Delta and the catalog do not resolve a relative one against the same folder.
    Target next =
        path.isAbsolute()
            ? statement.at(name, path, options)
            : new Target(
                name,
                null,
                () -> {
                  throw new IllegalArgumentException("its new location must be an absolute one");
                });
    if (!old.get().location.equals(next.location)) {
      statement.check("moving", old.get(), request().setDropTable(DropTable.getDefaultInstance()));
      statement.checkRegistering(next);
      forgetName(statement, old.get());
    }
  }

  private static Optional<Target> namedTable(Object resolved) {
    return Scala.kind(resolved).equals("ResolvedTable")
        ? Target.ofTable(get(resolved, "table")).filter(table -> !table.name.isEmpty())
        : Optional.empty();
  }

  private static boolean mayHoldDelta(CatalogPlugin catalog, String[] schema) {
    if (!(catalog instanceof TableCatalog)) {
      return false;
    }
    for (Identifier id : (Identifier[]) Scala.call(catalog, "listTables", (Object) schema)) {
      if (Target.inCatalog((TableCatalog) catalog, id).isPresent()) {
        return true;
      }
    }
    return ((String[][]) Scala.call(catalog, "listNamespaces", (Object) schema)).length > 0;
  }

  private static void forgetName(Statement statement, Target table) {
    statement.names.put(table.location, "");
  }

  private static CatalogPlugin sessionCatalog(Statement statement) {
    return (CatalogPlugin)
        Scala.call(statement.part("catalogManager"), "catalog", Statement.SESSION_CATALOG);
  }

  private static CheckCatalogChangeRequest.Builder request() {
    return CheckCatalogChangeRequest.newBuilder();
  }
}
