package dev.deltapolicy.state;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A log's checkpoints, for one read. A damaged one is skipped. Needs Parquet and SLF4J. */
public final class Checkpoints implements Summary {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

  private final LogFolder log;
  private Map<Long, List<Path>> files;
  private long listedFrom;

  public Checkpoints(LogFolder log) {
    this.log = log;
  }

  // What any file of a checkpoint holds is true of its version, even if other parts are missing.
  @Override
  public void fill(TableState state, long version) throws IOException {
    for (Iterator<Path> parts = filesAt(version).iterator();
        parts.hasNext() && !state.isComplete(); ) {
      Path file = parts.next();
      try {
        log.readCheckpoint(file, TableState.ACTIONS, state::take);
      } catch (IOException | RuntimeException damaged) {
        LOG.warn("Skipped the checkpoint {}: {}", file, damaged.toString());
      }
    }
  }

  // All of the log is listed only if the last checkpoint did not do.
  private List<Path> filesAt(long version) throws IOException {
    if (files == null) {
      listFrom(Checkpoint.lastKnownVersion(log));
    }
    if (version < listedFrom) {
      listFrom(0);
    }
    return files.getOrDefault(version, Collections.emptyList());
  }

  private void listFrom(long version) throws IOException {
    listedFrom = version;
    files = new HashMap<>();
    for (Checkpoint each : Checkpoint.listFrom(log, version)) {
      files.computeIfAbsent(each.version, key -> new ArrayList<>()).addAll(each.files);
    }
  }
}
