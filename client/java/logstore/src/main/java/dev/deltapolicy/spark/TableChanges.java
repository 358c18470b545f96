package dev.deltapolicy.spark;

import static dev.deltapolicy.spark.Scala.get;

import dev.deltapolicy.v1.CheckCatalogChangeRequest;
import dev.deltapolicy.v1.Vacuum;
import java.net.URI;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Names the table of any other command, and asks before one removes rows or files. */
final class TableChanges {
  private TableChanges() {}

  static void check(Statement statement, LogicalPlan plan) {
    Optional<Target> table = targetOf(statement, plan).map(statement::changes);
    if (!table.isPresent()) {
      return;
    }
    if (removesRows(plan)) {
      statement.checkRemovingRows(table.get());
    } else if (Scala.kind(plan).equals("VacuumTableCommand") && !(Boolean) get(plan, "dryRun")) {
      Vacuum.Builder vacuum = Vacuum.newBuilder();
      Scala.optional(get(plan, "horizonHours")).ifPresent(it -> vacuum.setRetainHours((Double) it));
      statement.check(
          "vacuuming", table.get(), CheckCatalogChangeRequest.newBuilder().setVacuum(vacuum));
    }
  }

  private static boolean removesRows(LogicalPlan plan) {
    switch (Scala.kind(plan)) {
      case "DeleteCommand":
      case "UpdateCommand":
      case "TruncateDeltaTableCommand":
      case "OverwriteByExpression":
      case "DeltaDynamicPartitionOverwriteCommand":
      case "DeltaInsertReplaceOnOrUsingCommand":
        return true;
      case "MergeIntoCommand":
        return (Boolean) get(plan, "matchedClauses", "nonEmpty")
            || (Boolean) get(plan, "notMatchedBySourceClauses", "nonEmpty");
      default:
        return false;
    }
  }

  private static Optional<Target> targetOf(Statement statement, LogicalPlan plan) {
    switch (Scala.kind(plan)) {
      case "DeleteCommand":
        return ofLog(plan, get(plan, "deltaLog"));
      case "UpdateCommand":
        return ofLog(plan, get(plan, "tahoeFileIndex", "deltaLog"));
      case "MergeIntoCommand":
        return ofLog(plan, get(plan, "targetFileIndex", "deltaLog"));
      case "CreateDeltaTableCommand":
        return Optional.of(ofClone(statement, plan));
      default:
        return firstTableOf(plan);
    }
  }

  private static Optional<Target> ofLog(LogicalPlan plan, Object log) {
    return Optional.of(Target.ofLog(log, get(plan, "catalogTable")));
  }

  private static Target ofClone(Statement statement, LogicalPlan plan) {
    Object table = get(plan, "table");
    return (Boolean) get(plan, "tableByPath") ? unnamed() : ofEntry(statement, table);
  }

  private static Target ofEntry(Statement statement, Object entry) {
    Object id =
        Scala.call(statement.part("catalog"), "qualifyIdentifier", get(entry, "identifier"));
    String name = Target.nameOfIdentifier(id);
    return Scala.optional(get(entry, "storage", "locationUri"))
        .map(uri -> statement.at(name, new Path((URI) uri), get(entry, "storage", "properties")))
        .orElseGet(() -> new Target(name, null, Optional::empty));
  }

  // It takes the place of the last statement's names.
  private static Target unnamed() {
    return new Target("", null, Optional::empty);
  }

  // In every other command, the table that changes comes before any that is read.
  private static Optional<Target> firstTableOf(LogicalPlan plan) {
    for (Object field : Scala.fields(plan)) {
      switch (Scala.kind(field)) {
        case "DeltaTableV2":
          return Target.ofTable(field);
        case "ResolvedTable":
        case "DataSourceV2Relation":
          return Target.ofTable(get(field, "table"));
        default:
          break;
      }
    }
    return Optional.empty();
  }
}
