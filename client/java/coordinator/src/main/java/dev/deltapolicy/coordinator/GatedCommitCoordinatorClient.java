package dev.deltapolicy.coordinator;

import dev.deltapolicy.client.Answer;
import dev.deltapolicy.state.LiveFiles;
import dev.deltapolicy.v1.Finding;
import dev.deltapolicy.v1.Severity;
import dev.deltapolicy.v1.Table;
import dev.deltapolicy.v1.ValidateCommitRequest;
import dev.deltapolicy.v1.ValidateCommitResponse;
import io.delta.storage.LogStore;
import io.delta.storage.commit.CommitCoordinatorClient;
import io.delta.storage.commit.CommitFailedException;
import io.delta.storage.commit.CommitResponse;
import io.delta.storage.commit.GetCommitsResponse;
import io.delta.storage.commit.TableDescriptor;
import io.delta.storage.commit.TableIdentifier;
import io.delta.storage.commit.UpdatedActions;
import io.delta.storage.commit.actions.AbstractMetadata;
import io.delta.storage.commit.actions.AbstractProtocol;
import io.delta.storage.commit.uccommitcoordinator.UCCommitCoordinatorClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Asks Delta Policy before another coordinator client commits or registers a table, and fails
 * closed: the delegate sees a change only after an ALLOWED. As safe to share as the delegate.
 *
 * <p>A table's first commit bypasses coordinators. {@link #registerTable} checks its protocol and
 * metadata, but Spark does not call that for a catalog-managed table: a catalog must validate
 * creation itself, with {@link CommitGate#require}.
 */
public final class GatedCommitCoordinatorClient implements CommitCoordinatorClient {
  private static final System.Logger LOG =
      System.getLogger(GatedCommitCoordinatorClient.class.getName());

  private final CommitCoordinatorClient delegate;
  private final CommitGate gate;

  public GatedCommitCoordinatorClient(CommitCoordinatorClient delegate, CommitGate gate) {
    if (delegate instanceof UCCommitCoordinatorClient) {
      throw new IllegalArgumentException(
          "Unity Catalog's client cannot be wrapped: Spark recognizes it by its class, and would"
              + " stop passing it domain metadata and Iceberg metadata. Call Delta Policy from the"
              + " catalog instead.");
    }
    this.delegate = Objects.requireNonNull(delegate, "delegate");
    this.gate = Objects.requireNonNull(gate, "gate");
  }

  /**
   * Spark passes the state that it is about to commit, which is checked as a new table's.
   *
   * @throws GateException unless the state is allowed
   */
  @Override
  public Map<String, String> registerTable(
      Path logPath,
      Optional<TableIdentifier> identifier,
      long currentVersion,
      AbstractMetadata metadata,
      AbstractProtocol protocol) {
    // No version: Spark records where in-commit timestamps begin only after it has registered.
    Table.Builder proposed =
        Table.newBuilder()
            .setProtocol(Actions.protocol(protocol))
            .setMetadata(Actions.metadata(metadata));
    logWarnings(
        logPath, gate.require(requestFor(logPath, identifier).setProposed(proposed).build()));
    return delegate.registerTable(logPath, identifier, currentVersion, metadata, protocol);
  }

  /** The cause of a failure that is the gate's is a {@link GateException}. It is no conflict. */
  @Override
  public CommitResponse commit(
      LogStore logStore,
      Configuration hadoopConf,
      TableDescriptor table,
      long commitVersion,
      Iterator<String> actions,
      UpdatedActions updated)
      throws CommitFailedException {
    List<String> lines = new ArrayList<>();
    actions.forEachRemaining(lines::add);
    try {
      var request = requestFor(table.getLogPath(), table.getTableIdentifier());
      var current = new CurrentState(delegate, logStore, hadoopConf, table);
      if (commitVersion > 0) {
        current.at(commitVersion - 1, lines, updated).describeIn(request);
      }
      var answer = gate.ask(request.build(), lines);
      if (LiveFiles.couldChange(answer.findings())) {
        request.setCurrentFileCount(current.filesAt(commitVersion - 1).countFor(lines.iterator()));
        answer = gate.ask(request.build(), lines);
      }
      logWarnings(table.getLogPath(), CommitGate.allowed(answer));
    } catch (GateException failure) {
      throw new CommitFailedException(failure.retryable(), false, failure.getMessage(), failure);
    }
    return delegate.commit(logStore, hadoopConf, table, commitVersion, lines.iterator(), updated);
  }

  @Override
  public GetCommitsResponse getCommits(TableDescriptor table, Long startVersion, Long endVersion) {
    return delegate.getCommits(table, startVersion, endVersion);
  }

  @Override
  public void backfillToVersion(
      LogStore logStore,
      Configuration hadoopConf,
      TableDescriptor table,
      long version,
      Long lastKnownBackfilledVersion)
      throws IOException {
    delegate.backfillToVersion(logStore, hadoopConf, table, version, lastKnownBackfilledVersion);
  }

  /** Gates are not compared: Spark would take a new channel for a change of coordinator. */
  @Override
  public boolean semanticEquals(CommitCoordinatorClient other) {
    return other instanceof GatedCommitCoordinatorClient gated
        && delegate.semanticEquals(gated.delegate);
  }

  private static ValidateCommitRequest.Builder requestFor(
      Path logPath, Optional<TableIdentifier> identifier) {
    return ValidateCommitRequest.newBuilder()
        .setTableLocation(logPath.getParent().toString())
        .setTableName(identifier.map(GatedCommitCoordinatorClient::nameOf).orElse(""));
  }

  private static String nameOf(TableIdentifier identifier) {
    List<String> parts = new ArrayList<>(List.of(identifier.getNamespace()));
    parts.add(identifier.getName());
    return String.join(".", parts);
  }

  private static void logWarnings(Path logPath, ValidateCommitResponse response) {
    for (Finding finding : response.getFindingsList()) {
      if (finding.getSeverity() == Severity.SEVERITY_WARNING) {
        LOG.log(System.Logger.Level.WARNING, logPath.getParent() + ": " + Answer.describe(finding));
      }
    }
  }
}
