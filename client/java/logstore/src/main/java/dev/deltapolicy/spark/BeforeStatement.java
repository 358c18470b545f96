package dev.deltapolicy.spark;

import dev.deltapolicy.logstore.CatalogNames;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Sees each command before it runs. Spark normalizes a plan once, after analysis and on the thread
 * that will run it, whereas the analyzer's rules run many times and for plans that never do.
 */
final class BeforeStatement extends Rule<LogicalPlan> {
  private final SparkSession session;

  BeforeStatement(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    List<LogicalPlan> commands = commandsOf(plan);
    if (commands.isEmpty()) {
      return plan;
    }
    Statement statement = new Statement(session);
    // EXPLAIN plans a command just as running it would, and no rule is told which it is.
    if (statement.comesFrom("ExplainCommand")) {
      return plan;
    }
    LogicalPlan result = plan;
    for (LogicalPlan command : commands) {
      LogicalPlan prepared = prepare(statement, command);
      result = command == plan ? prepared : result;
    }
    // A command that Spark runs inside another, such as the write of a CTAS, names no Delta table.
    if (!statement.names.isEmpty()) {
      CatalogNames.set(statement.names);
    }
    return result;
  }

  private static List<LogicalPlan> commandsOf(LogicalPlan plan) {
    String kind = Scala.kind(plan);
    if (plan instanceof Command || kind.equals("WriteToMicroBatchDataSourceV1")) {
      return Collections.singletonList(plan);
    }
    if (!kind.equals("Union") && !kind.equals("WithCTE")) {
      return Collections.emptyList();
    }
    // Spark 4 runs several INSERTs, or one with its WITH clause, as one plan.
    List<LogicalPlan> children = Scala.list(Scala.get(plan, "children"), LogicalPlan.class);
    children.removeIf(child -> !(child instanceof Command));
    return children;
  }

  private static LogicalPlan prepare(Statement statement, LogicalPlan command) {
    switch (Scala.kind(command)) {
      case "CreateTable":
      case "CreateTableAsSelect":
      case "ReplaceTable":
      case "ReplaceTableAsSelect":
        return new TableCreation(statement, command).prepare();
      case "CreateDeltaTableCommand":
        if ((Boolean) Scala.get(command, "query", "isEmpty")) {
          return CreateLike.prepare(statement, command);
        }
        TableChanges.check(statement, command);
        return command;
      case "ConvertToDeltaCommand":
        return Conversion.prepare(statement, command);
      case "SaveIntoDataSourceCommand":
        return PathWrites.prepareSave(statement, command);
      case "WriteToMicroBatchDataSourceV1":
        PathWrites.prepareBatch(statement, command);
        return command;
      case "DropTable":
      case "DropTableCommand":
        CatalogChanges.checkDrop(statement, command);
        return command;
      case "DropNamespace":
      case "DropDatabaseCommand":
        CatalogChanges.checkDropOfSchema(statement, command);
        return command;
      case "RenameTable":
        CatalogChanges.checkRename(statement, command);
        return command;
      case "SetTableLocation":
        CatalogChanges.checkMove(statement, command);
        return command;
      default:
        TableChanges.check(statement, command);
        return command;
    }
  }
}
