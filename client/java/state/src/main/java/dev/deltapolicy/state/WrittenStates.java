package dev.deltapolicy.state;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.deltapolicy.v1.Table;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/**
 * The state after the last commit that its owner wrote to each log. One counts only while the log
 * has that very commit: the table may have been made again. Safe to share.
 */
public final class WrittenStates {
  private final Cache<Path, Written> byLog =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(16 << 20)
          .<Path, Written>weigher((log, it) -> it.table.getSerializedSize() + it.firstLine.length())
          .build();

  private static final class Written {
    final Table table;
    final String firstLine;

    Written(Table table, String firstLine) {
      this.table = table;
      this.firstLine = firstLine;
    }
  }

  /** Takes the table that a commit left, and that commit's first line. */
  public void remember(LogFolder log, Table table, String firstLine) {
    // Only a transaction's id tells one commit from any other.
    if (LogJson.transactionOf(LogJson.parse(firstLine)).isTextual()) {
      byLog.put(log.path(), new Written(table, firstLine));
    }
  }

  /** The table as it was remembered, if that was at this version. */
  public Optional<Table> at(LogFolder log, long version) throws IOException {
    Written written = byLog.getIfPresent(log.path());
    boolean holds =
        written != null
            && written.table.getVersion() == version
            && LogJson.parse(written.firstLine).equals(log.firstAction(version));
    return holds ? Optional.of(written.table) : Optional.empty();
  }

  /** Gives the protocol and metadata alone, since {@link TableState} can keep no more up to date. */
  public Summary summaryOf(LogFolder log) {
    return (state, version) ->
        at(log, version).ifPresent(table -> state.take(table.getProtocol(), table.getMetadata()));
  }
}
