package dev.deltapolicy.coordinator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.deltapolicy.v1.Finding;
import dev.deltapolicy.v1.Table;
import dev.deltapolicy.v1.ValidateCommitResponse;
import dev.deltapolicy.v1.Verdict;
import io.delta.storage.commit.CommitFailedException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class CurrentStateTest extends Fixture {
  private static String protocol(String feature) {
    return "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":7,\"readerFeatures\":null,"
        + "\"writerFeatures\":[\"%s\"]}}".formatted(feature);
  }

  private static String metadata(String id) {
    return "{\"metaData\":{\"id\":\"%s\"}}".formatted(id);
  }

  private static String stamped(long timestamp) {
    return "{\"commitInfo\":{\"inCommitTimestamp\":" + timestamp + "}}";
  }

  private Table currentFor(long version, String commitInfo) throws CommitFailedException {
    commit(version, commitInfo, ADD);
    return requests.get(0).getCurrent();
  }

  private void assertFailsClosed(long version, String commitInfo, boolean retryable, String text) {
    var failure = assertThrows(CommitFailedException.class, () -> commit(version, commitInfo, ADD));
    assertEquals(retryable, failure.getRetryable());
    assertTrue(failure.getMessage().contains(text), failure.getMessage());
    assertEquals(List.of(), requests);
    assertEquals(List.of(), delegate.received);
  }

  @Test
  void firstCommitHasNoCurrentState() throws Exception {
    commit(0, protocol("appendOnly"), metadata("new"));
    assertFalse(requests.get(0).hasCurrent());
  }

  @Test
  void firstAttemptUsesWhatTheTransactionRead() throws Exception {
    staged(7, stamped(1234), ADD);
    Table current = currentFor(8, readAt(7));
    assertEquals(7, current.getVersion());
    assertEquals(1234, current.getInCommitTimestamp());
    assertEquals(2, current.getProtocol().getMinWriterVersion());
    assertEquals("old", current.getMetadata().getId());
    assertEquals(List.of("p"), current.getMetadata().getPartitionColumnsList());
  }

  @Test
  void retryUsesTheNewestOfTheWinningCommits() throws Exception {
    backfilled(1, stamped(1), protocol("appendOnly"), metadata("first"));
    backfilled(2, stamped(2), ADD, metadata("second"));
    staged(3, stamped(3), protocol("rowTracking"));
    staged(4, ADD);
    staged(5, protocol("fromTheFuture"));
    Table current = currentFor(5, readAt(0));
    assertEquals(List.of("rowTracking"), current.getProtocol().getWriterFeaturesList());
    assertEquals("second", current.getMetadata().getId());
    assertEquals(4, current.getVersion());
    assertFalse(current.hasInCommitTimestamp());
  }

  @Test
  void retryKeepsWhatNoWinnerChanged() throws Exception {
    staged(1, protocol("rowTracking"));
    Table current = currentFor(2, readAt(0));
    assertEquals(7, current.getProtocol().getMinWriterVersion());
    assertEquals("old", current.getMetadata().getId());
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "\"1\"", "2", "-5", "18446744073709551617"})
  void withoutAPossibleReadVersionOnlyTheLogCounts(String readVersion) throws Exception {
    backfilled(0, protocol("appendOnly"), metadata("logged"));
    backfilled(1, ADD);
    Table current = currentFor(2, "{\"commitInfo\":{\"readVersion\":" + readVersion + "}}");
    assertEquals(7, current.getProtocol().getMinWriterVersion());
    assertEquals("logged", current.getMetadata().getId());
  }

  @Test
  void logWithoutAStateFailsClosed() {
    assertFailsClosed(1, stamped(1), false, "no protocol");
  }

  @Test
  void missingCommitFailsClosed() throws Exception {
    backfilled(2, ADD);
    assertFailsClosed(3, readAt(0), false, "00000000000000000001.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"protocol\":{", "{\"add\":{"})
  void malformedWinnerFailsClosed(String line) throws Exception {
    backfilled(1, ADD, line);
    assertFailsClosed(2, readAt(0), false, "line 2");
  }

  @Test
  void stagedCommitThatHasGoneIsRetryable() throws Exception {
    staged(1, ADD);
    Files.delete(folder.resolve("staged1"));
    assertFailsClosed(2, readAt(0), true, "staged1");
  }

  private void answerRuinedAndThen(Verdict first, Verdict second) {
    var ruined = Finding.newBuilder().setCode("EXISTING_FILES_RUINED");
    var response = ValidateCommitResponse.newBuilder().setVerdict(first).addFindings(ruined);
    answer =
        observer ->
            (requests.size() == 1 ? respond(response.build()) : verdict(second)).accept(observer);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void commitThatCouldRuinFilesIsCheckedOnTheLiveOnes(boolean allowed) throws Exception {
    staged(1, "{\"add\":{\"path\":\"b\"}}");
    staged(2, "{\"add\":{\"path\":\"c\"}}");
    String[] lines = {readAt(2), "{\"remove\":{\"path\":\"b\"}}", "{\"remove\":{\"path\":\"x\"}}"};
    if (allowed) {
      answerRuinedAndThen(Verdict.VERDICT_DENIED, Verdict.VERDICT_ALLOWED);
      commit(3, lines);
    } else {
      answerRuinedAndThen(Verdict.VERDICT_ALLOWED, Verdict.VERDICT_DENIED);
      assertThrows(CommitFailedException.class, () -> commit(3, lines));
    }
    assertEquals(4, requests.get(1).getCurrentFileCount());
    assertEquals(allowed ? List.of(lines) : List.of(), delegate.received);
  }

  @Test
  void unknownFilesStopOnlyACommitThatCouldRuinThem() throws Exception {
    backfilled(2, ADD);
    answerRuinedAndThen(Verdict.VERDICT_ALLOWED, Verdict.VERDICT_ALLOWED);
    var failure = assertThrows(CommitFailedException.class, () -> commit(3, readAt(2)));
    assertTrue(failure.getCause() instanceof GateException.CouldNotAsk, failure.getMessage());
    assertEquals(List.of(), delegate.received);
    commit(3, readAt(2), ADD);
    assertEquals(2, requests.size());
  }

  @Test
  void coordinatorsOutageIsRetryable() {
    delegate.listingFailure = new IllegalStateException("throttled");
    assertFailsClosed(1, readAt(0), true, "throttled");
  }
}
