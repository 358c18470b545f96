package dev.deltapolicy.spark;

import static dev.deltapolicy.spark.Scala.get;

import dev.deltapolicy.logstore.StatementChecks;
import dev.deltapolicy.v1.CheckCatalogChangeRequest;
import dev.deltapolicy.v1.RegisterTable;
import dev.deltapolicy.v1.RemoveRows;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** One statement that is about to run: its session, and the names of the tables that it changes. */
final class Statement {
  static final String SESSION_CATALOG = "spark_catalog";

  final Map<Path, String> names = new HashMap<>();
  private final SparkSession session;
  private StackTraceElement[] stack;

  Statement(SparkSession session) {
    this.session = session;
  }

  SQLConf conf() {
    return session.sessionState().conf();
  }

  SparkSession copyOfSession() {
    return (SparkSession) get(session, "cloneSession");
  }

  /** One of the session's parts, such as "catalog". */
  Object part(String name) {
    return get(session.sessionState(), name);
  }

  /** Whether a class of this name, without its package, is planning the statement. */
  boolean comesFrom(String kind) {
    stack = stack == null ? new Throwable().getStackTrace() : stack;
    String suffix = "." + kind;
    return Arrays.stream(stack)
        .map(StackTraceElement::getClassName)
        .filter(name -> name.startsWith("org.apache.spark.sql.") || name.startsWith("io.delta."))
        .anyMatch(name -> name.endsWith(suffix));
  }

  /** Has the gate check the table's commits under its name. */
  Target changes(Target table) {
    names.put(table.location, table.name);
    return table;
  }

  /** Where the session's catalog puts a table that it manages. */
  Path managedLocation(String schema, String table) {
    TableIdentifier name = new TableIdentifier(table, Option.apply(schema));
    return new Path((URI) Scala.call(part("catalog"), "defaultTablePath", name));
  }

  /**
   * Whatever is at this path.
   *
   * @param options a Scala map, which may hold the file system's credentials
   */
  Target at(String name, Path path, Object options) {
    Configuration conf =
        (Configuration) Scala.call(session.sessionState(), "newHadoopConfWithOptions", options);
    try {
      FileSystem files = path.getFileSystem(conf);
      Path location = files.makeQualified(path);
      return new Target(name, location, () -> snapshotAt(files, location, options));
    } catch (IOException unknownScheme) {
      throw Scala.<RuntimeException>rethrow(unknownScheme);
    }
  }

  private Optional<Object> snapshotAt(FileSystem files, Path location, Object options) {
    try {
      // Delta would cache a log for a table that may never be made.
      if (!files.exists(new Path(location, "_delta_log"))) {
        return Optional.empty();
      }
    } catch (IOException unreadable) {
      throw Scala.<RuntimeException>rethrow(unreadable);
    }
    Object logs = Scala.object("org.apache.spark.sql.delta.DeltaLog");
    Object log = Scala.call(logs, "forTable", session, location, options);
    return Optional.of(Scala.callWithDefaults(log, "update"));
  }

  StatementChecks about(String action, Target table) {
    Configuration conf = session.sessionState().newHadoopConf();
    return new StatementChecks(conf, release(), action, table.name, table.locationText());
  }

  void check(String action, Target table, CheckCatalogChangeRequest.Builder change) {
    about(action, table).check(change, table::state);
  }

  /** A table that is known only by its path enters no catalog. */
  void checkRegistering(Target table) {
    if (!table.name.isEmpty()) {
      RegisterTable change = RegisterTable.getDefaultInstance();
      check("registering", table, CheckCatalogChangeRequest.newBuilder().setRegisterTable(change));
    }
  }

  void checkRemovingRows(Target table) {
    check(
        "removing rows from",
        table,
        CheckCatalogChangeRequest.newBuilder().setRemoveRows(RemoveRows.getDefaultInstance()));
  }

  private static String release() {
    if (Scala.loader().getResource("io/delta/package$.class") == null) {
      return "";
    }
    String version = (String) get(Scala.object("io.delta.package"), "VERSION");
    return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }
}
