package dev.deltapolicy.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSet;
import dev.deltapolicy.v1.Finding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The data files that a table has at one version. Needs Parquet and SLF4J. */
public final class LiveFiles {
  private static final Logger LOG = LoggerFactory.getLogger(LiveFiles.class);
  private static final Set<String> COLUMNS =
      ImmutableSet.of(
          "add.path",
          "add.deletionVector.storageType",
          "add.deletionVector.pathOrInlineDv",
          "add.deletionVector.offset",
          "sidecar.path",
          "protocol.minReaderVersion");

  private static final Set<String> REST_ON_THE_COUNT =
      ImmutableSet.of(
          "EXISTING_FILES_RUINED", "TYPE_WIDENING_VIOLATION", "IDENTITY_HIGH_WATER_MARK_FALLS");

  private final LongSet files = new LongSet();
  private long version = -1;
  private boolean sawProtocol;

  private LiveFiles() {}

  /** Whether an answer given without a file count may change with one. Few do, and it is costly. */
  public static boolean couldChange(List<Finding> findings) {
    return findings.stream().anyMatch(each -> REST_ON_THE_COUNT.contains(each.getCode()));
  }

  /**
   * Reads the newest sound checkpoint up to this version, and every commit after it.
   *
   * @throws DamagedLogException if the log does not tell
   */
  public static LiveFiles read(LogFolder folder, long version) throws IOException {
    LogFolder log = folder.parsingEveryLine();
    LiveFiles live = fromNewestCheckpoint(log, version);
    while (live.version < version) {
      live.applyNextCommit(log);
    }
    return live;
  }

  /**
   * The {@code current_file_count} to send with a commit. The gate takes each remove to hit a file,
   * so this counts those that miss as files too.
   */
  public long countFor(Iterator<String> commit) {
    long count = files.size();
    while (commit.hasNext()) {
      JsonNode remove = LogJson.parse(commit.next()).path("remove");
      if (remove.isObject() && !files.contains(FileId.of(remove))) {
        count++;
      }
    }
    return count;
  }

  private static LiveFiles fromNewestCheckpoint(LogFolder log, long version) throws IOException {
    long last = Checkpoint.lastKnownVersion(log);
    LiveFiles live = fromCheckpointBetween(log, last, version);
    if (live.version < 0 && last > 0) {
      return fromCheckpointBetween(log, 0, Math.min(last - 1, version));
    }
    return live;
  }

  // Without one, the table as it was before its first commit.
  private static LiveFiles fromCheckpointBetween(LogFolder log, long first, long last)
      throws IOException {
    for (Checkpoint checkpoint : Checkpoint.listFrom(log, first)) {
      if (checkpoint.version > last || !checkpoint.hasEveryPart()) {
        continue;
      }
      try {
        LiveFiles live = new LiveFiles();
        live.load(log, checkpoint);
        return live;
      } catch (IOException | RuntimeException damaged) {
        LOG.warn("Skipped the checkpoint {}: {}", checkpoint.files.get(0), damaged.toString());
      }
    }
    return new LiveFiles();
  }

  private void load(LogFolder log, Checkpoint checkpoint) throws IOException {
    List<String> sidecars = new ArrayList<>();
    for (Path file : checkpoint.files) {
      log.readCheckpoint(file, COLUMNS, row -> take(row, sidecars::add));
    }
    // An empty file would otherwise read as an empty table, to which anything may be done.
    if (!sawProtocol) {
      throw new DamagedLogException("it has no protocol", null);
    }
    // A sidecar lies in the table's own folder, however its path is written.
    for (String sidecar : sidecars) {
      String name = sidecar.substring(sidecar.lastIndexOf('/') + 1);
      log.readCheckpoint(new Path(log.path(), "_sidecars/" + name), COLUMNS, this::takeAdd);
    }
    version = checkpoint.version;
  }

  private void take(JsonNode row, Consumer<String> takeSidecar) {
    takeAdd(row);
    sawProtocol |= row.hasNonNull("protocol");
    if (row.hasNonNull("sidecar")) {
      takeSidecar.accept(row.at("/sidecar/path").asText());
    }
  }

  private void takeAdd(JsonNode row) {
    if (row.hasNonNull("add")) {
      files.add(FileId.of(row.get("add")));
    }
  }

  // A commit's actions have no order, so a file that it both adds and removes is taken to stay.
  private void applyNextCommit(LogFolder log) throws IOException {
    LongStream.Builder added = LongStream.builder();
    log.readCommit(
        ++version,
        action -> {
          if (action.hasNonNull("add")) {
            added.add(FileId.of(action.get("add")));
          }
          if (action.hasNonNull("remove")) {
            files.remove(FileId.of(action.get("remove")));
          }
        });
    added.build().forEach(files::add);
  }
}
