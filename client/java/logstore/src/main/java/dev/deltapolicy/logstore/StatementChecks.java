package dev.deltapolicy.logstore;

import com.google.protobuf.Message;
import dev.deltapolicy.client.Answer;
import dev.deltapolicy.client.Answer.Outcome;
import dev.deltapolicy.v1.CheckCatalogChangeRequest;
import dev.deltapolicy.v1.CheckCatalogChangeResponse;
import dev.deltapolicy.v1.Finding;
import dev.deltapolicy.v1.MergeSessionDefaultsRequest;
import dev.deltapolicy.v1.MergeSessionDefaultsResponse;
import dev.deltapolicy.v1.PlanTableChangeRequest;
import dev.deltapolicy.v1.PolicyServiceGrpc.PolicyServiceBlockingStub;
import dev.deltapolicy.v1.Severity;
import dev.deltapolicy.v1.Table;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks about one statement before it runs, under the same settings as its commits. Each method
 * throws {@link CommitRefusedException} if the statement may not run. For the plug-in only.
 */
public final class StatementChecks {
  private static final Logger LOG = LoggerFactory.getLogger(GatedLogStore.class);

  private final Settings settings;
  private final String subject;
  private final String name;
  private final String location;
  private String release;
  // Each further question would wait for the same deadline.
  private boolean gaveUp;

  /**
   * @param action such as "dropping"
   * @param catalogName empty when there is none, as the location may be
   * @param release of Delta, such as "3.3"
   */
  public StatementChecks(
      Configuration conf, String release, String action, String catalogName, String location) {
    this.subject = action + " " + (catalogName.isEmpty() ? Messages.shown(location) : catalogName);
    try {
      this.settings = new Settings(conf);
    } catch (IllegalArgumentException fault) {
      throw new CommitRefusedException(Messages.couldNotAsk(subject, fault), false, fault);
    }
    this.name = settings.nameOf(location, catalogName);
    this.location = location;
    this.release = release;
  }

  /** The name that the server is told for a table. */
  public String nameOf(String otherLocation, String catalogName) {
    return settings.nameOf(otherLocation, catalogName);
  }

  /** The policy's defaults that neither the table's properties nor the session overrides. */
  public Map<String, String> defaults(Map<String, String> properties, Map<String, String> session) {
    MergeSessionDefaultsRequest.Builder request =
        MergeSessionDefaultsRequest.newBuilder()
            .setTableName(name)
            .setTableLocation(location)
            .putAllProperties(properties)
            .putAllSessionConf(session);
    MergeSessionDefaultsResponse merged =
        ask(stub -> stub.mergeSessionDefaults(request.setDeltaVersion(release).build()))
            .map(Answer::response)
            .orElse(null);
    if (merged == null) {
      return Collections.emptyMap();
    }
    // Spark respells a statement's keys before it merges, so they win in any letter case.
    Map<String, String> defaults = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String key : merged.getPolicySourcesMap().keySet()) {
      defaults.put(key, merged.getPropertiesOrThrow(key));
    }
    properties.keySet().forEach(defaults::remove);
    return defaults;
  }

  /** Refuses only for the policy's rules. Spark has its own words for its own errors. */
  public void check(PlanTableChangeRequest.Builder request) {
    request.setTableName(name).setTableLocation(location);
    List<Finding> broken =
        ask(stub -> stub.planTableChange(request.setDeltaVersion(release).build()))
            .map(Answer::findings)
            .orElse(Collections.emptyList())
            .stream()
            .filter(it -> it.getSeverity() == Severity.SEVERITY_ERROR && !it.getRule().isEmpty())
            .collect(Collectors.toList());
    if (!broken.isEmpty()) {
      refuse(Messages.denied(subject, broken), true, null, settings.reportOnly);
    }
  }

  /**
   * Refuses for any error, since no commit may follow to be checked.
   *
   * @param state called only if a rule needs it
   */
  public void check(CheckCatalogChangeRequest.Builder request, Callable<Optional<Table>> state) {
    if (!request.hasDropNamespace()) {
      request.setTableName(name).setTableLocation(location);
    }
    Function<PolicyServiceBlockingStub, CheckCatalogChangeResponse> rpc =
        stub -> stub.checkCatalogChange(request.setDeltaVersion(release).build());
    Optional<Answer<CheckCatalogChangeResponse>> answer = ask(rpc);
    if (answer.map(Answer::response).filter(it -> it.getNeedsTable()).isPresent()) {
      try {
        state.call().ifPresent(request::setTable);
      } catch (Exception unreadable) {
        giveUp(unreadable, false);
        return;
      }
      answer = request.hasTable() ? ask(rpc) : answer;
    }
    answer.ifPresent(
        last -> {
          Messages.logWarnings(subject, subject, last.findings());
          if (last.outcome() == Outcome.DENIED) {
            refuse(Messages.denied(subject, last.findings()), true, null, settings.reportOnly);
          }
        });
  }

  // Empty when there is no answer, and the settings excuse that.
  private <R extends Message> Optional<Answer<R>> ask(Function<PolicyServiceBlockingStub, R> rpc) {
    if (gaveUp) {
      return Optional.empty();
    }
    Answer<R> answer;
    try {
      answer = Clients.of(settings).call(rpc);
    } catch (IllegalArgumentException fault) {
      giveUp(fault, false);
      return Optional.empty();
    }
    if (answer.outcome() == Outcome.COULD_NOT_ASK) {
      giveUp(answer.failure(), answer.isOutage());
      return Optional.empty();
    }
    // A Delta that is newer than the server gets the server's default release.
    if (!release.isEmpty()
        && answer.findings().stream().anyMatch(StatementChecks::isUnknownRelease)) {
      release = "";
      return ask(rpc);
    }
    return Optional.of(answer);
  }

  private static boolean isUnknownRelease(Finding finding) {
    return finding.getCode().equals("UNKNOWN_DELTA_VERSION");
  }

  private void giveUp(Exception failure, boolean outage) {
    refuse(Messages.couldNotAsk(subject, failure), false, failure, settings.excuses(outage));
    gaveUp = true;
  }

  private static void refuse(String message, boolean denied, Exception cause, boolean excused) {
    if (!excused) {
      throw new CommitRefusedException(message, denied, cause);
    }
    LOG.warn("{}\nThe settings let it run all the same.", message);
  }
}
