package dev.deltapolicy.spark;

import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Public only because Spark loads it by name. {@link DeltaPolicyPlugin} adds it to a job. */
public final class SessionExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPlanNormalizationRule(BeforeStatement::new);
    extensions.injectCheckRule(UnplannedVacuum::new);
    return BoxedUnit.UNIT;
  }
}
