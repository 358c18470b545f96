package dev.deltapolicy.logstore;

import dev.deltapolicy.client.Answer;
import dev.deltapolicy.client.PolicyClient;
import dev.deltapolicy.state.Checkpoints;
import dev.deltapolicy.state.Checksum;
import dev.deltapolicy.state.LiveFiles;
import dev.deltapolicy.state.LogFolder;
import dev.deltapolicy.state.StateReader;
import dev.deltapolicy.state.WrittenStates;
import dev.deltapolicy.v1.Finding;
import dev.deltapolicy.v1.Severity;
import dev.deltapolicy.v1.Table;
import dev.deltapolicy.v1.ValidateCommitRequest;
import dev.deltapolicy.v1.ValidateCommitResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether one commit may be written. */
final class GatedCommit {
  private static final Logger LOG = LoggerFactory.getLogger(GatedLogStore.class);

  private final TableFolder folder;
  private final long version;
  private final boolean overwrite;
  private final SpooledCommit commit;
  private final String location;
  private final String subject;

  GatedCommit(TableFolder folder, long version, boolean overwrite, SpooledCommit commit) {
    this.folder = folder;
    this.version = version;
    this.overwrite = overwrite;
    this.commit = commit;
    this.location = folder.path().toString();
    this.subject = "version " + version + " of " + Messages.shown(location);
  }

  /**
   * No setting excuses this, since it is about losing commits and not about the policy.
   *
   * @throws CommitRefusedException if the store may not be trusted with the commit
   */
  void checkStore(InnerStore inner) throws IOException {
    Optional<String> reason = inner.whyNoCommits();
    // Whoever publishes a ratified commit writes the same lines, so any store will do.
    if (reason.isPresent() && !folder.hasStaged(version, commit)) {
      String message = "Delta Policy did not write " + subject + ": " + reason.get();
      throw new CommitRefusedException(message + (version == 0 ? cleanUp() : ""), false, null);
    }
  }

  /**
   * Returns if the commit may be written, with the state after it if the server allowed it.
   *
   * @throws FileAlreadyExistsException if it may not, and another writer has taken its version
   * @throws CommitRefusedException if it may not
   */
  Optional<Table> check(Configuration conf, WrittenStates written) throws IOException {
    Settings settings = null;
    Answer<ValidateCommitResponse> answer;
    boolean deniedAtFirst;
    try {
      settings = new Settings(conf);
      ValidateCommitRequest.Builder request =
          ValidateCommitRequest.newBuilder()
              .setTableLocation(location)
              .setTableName(settings.nameOf(location, CatalogNames.of(folder.path(), version)));
      if (version > 0) {
        describeCurrent(written, request);
        // A coordinator has ratified this already, so refusing it would only stop its publishing.
        if (CoordinatedTables.KNOWN.include(request.getCurrent())
            && folder.hasStaged(version, commit)) {
          return Optional.empty();
        }
      }
      PolicyClient client = Clients.of(settings);
      answer = client.validateCommit(request.build(), commit.size(), commit::open);
      deniedAtFirst = answer.outcome() == Answer.Outcome.DENIED;
      if (LiveFiles.couldChange(answer.findings())) {
        request.setCurrentFileCount(countFiles());
        answer = client.validateCommit(request.build(), commit.size(), commit::open);
      }
    } catch (IOException | UncheckedIOException | IllegalArgumentException failure) {
      String message = Messages.couldNotAsk(subject, failure);
      return refuse(message, false, failure, settings != null && settings.reportOnly);
    }
    Messages.logWarnings(location, subject, answer.findings());
    switch (answer.outcome()) {
      case ALLOWED:
        return Optional.of(answer.response().getTable());
      case DENIED:
        String denial = Messages.denied(subject, answer.findings()) + nameHint(answer);
        return refuse(denial, true, null, settings.reportOnly);
      default:
        // An outage between the two questions does not undo a denial.
        boolean excused = settings.excuses(answer.isOutage() && !deniedAtFirst);
        String message = Messages.couldNotAsk(subject, answer.failure());
        return refuse(message, false, answer.failure(), excused);
    }
  }

  private void describeCurrent(WrittenStates written, ValidateCommitRequest.Builder request)
      throws IOException {
    LogFolder log = folder.log;
    Optional<Table> remembered = written.at(log, version - 1);
    if (remembered.isPresent()) {
      request.setCurrent(remembered.get());
      return;
    }
    StateReader.read(
            log, version - 1, new Checksum(log), written.summaryOf(log), new Checkpoints(log))
        .describeIn(request);
  }

  private long countFiles() throws IOException {
    try {
      return LiveFiles.read(folder.log, version - 1).countFor(commit.lines());
    } catch (IOException | UncheckedIOException unknown) {
      String doubt = "it could break the table's data files, which cannot be listed: ";
      throw new IOException(doubt + unknown.getMessage(), unknown);
    }
  }

  // The server cannot know of this way to name a table.
  private static String nameHint(Answer<ValidateCommitResponse> answer) {
    for (Finding finding : answer.findings()) {
      if (finding.getCode().equals("POLICY_TABLE_UNIDENTIFIED")
          && finding.getSeverity() == Severity.SEVERITY_ERROR) {
        return "\nA job can also name its tables: through the catalog, with Spark's plug-in, or with"
            + " deltapolicy.namePattern, which is unset or does not match this location.";
      }
    }
    return "";
  }

  private Optional<Table> refuse(String message, boolean denied, Exception cause, boolean excused)
      throws IOException {
    if (excused) {
      LOG.warn("{}\nThe settings let it be written all the same.", message);
      return Optional.empty();
    }
    // The writer then rebases and asks again, and may well be allowed on the newer state.
    if (!overwrite && folder.hasCommit(version)) {
      throw new FileAlreadyExistsException(folder.log.commit(version).toString());
    }
    throw new CommitRefusedException(message + (version == 0 ? cleanUp() : ""), denied, cause);
  }

  // Spark creates no table in a folder that holds anything. Data files are never deleted here,
  // since CONVERT TO DELTA commits files that were there before.
  private String cleanUp() {
    try {
      if (!folder.removeIfEmpty()) {
        return "";
      }
    } catch (IOException failed) {
      LOG.warn("Could not remove the empty log of {}: {}", subject, failed.toString());
    }
    return "\nThe table's folder still holds files. If this statement wrote them, remove them before"
        + " creating the table again.";
  }
}
