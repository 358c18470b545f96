package dev.deltapolicy.spark;

import static dev.deltapolicy.spark.Scala.get;

import dev.deltapolicy.v1.CheckCatalogChangeRequest;
import dev.deltapolicy.v1.Vacuum;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Asks about Delta 3's DeltaTable.vacuum(), which plans no command, and on S3 makes no commit. Its
 * first query picks the files to keep, with a function that holds the table's path and the cutoff.
 */
final class UnplannedVacuum extends AbstractFunction1<LogicalPlan, BoxedUnit> {
  private static final String OWNER = "org.apache.spark.sql.delta.commands.VacuumCommand";
  private static final double MILLIS_AN_HOUR = 3_600_000;

  private final SparkSession session;

  UnplannedVacuum(SparkSession session) {
    this.session = session;
  }

  @Override
  public BoxedUnit apply(LogicalPlan plan) {
    if (Scala.kind(plan).equals("SerializeFromObject")
        && Scala.kind(get(plan, "child")).equals("MapPartitions")) {
      Object function = get(plan, "child", "func");
      if (function.getClass().getName().startsWith(OWNER)) {
        check(new Statement(session), function);
      }
    }
    return BoxedUnit.UNIT;
  }

  private static void check(Statement statement, Object function) {
    if (!statement.comesFrom("DeltaTableOperations") || statement.comesFrom("VacuumTableCommand")) {
      return;
    }
    List<Object> held = Scala.captured(function);
    Optional<Long> cutoff = first(held, Long.class);
    // The functions of its later queries hold none.
    if (cutoff.isPresent()) {
      Path location = new Path(first(held, String.class).get());
      double hours = (System.currentTimeMillis() - cutoff.get()) / MILLIS_AN_HOUR;
      statement.check(
          "vacuuming",
          statement.at("", location, Scala.emptyMap()),
          CheckCatalogChangeRequest.newBuilder()
              .setVacuum(Vacuum.newBuilder().setRetainHours(hours)));
    }
  }

  private static <T> Optional<T> first(List<Object> values, Class<T> type) {
    return values.stream().filter(type::isInstance).map(type::cast).findFirst();
  }
}
