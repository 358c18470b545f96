package dev.deltapolicy.logstore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.deltapolicy.state.LogFolder;
import dev.deltapolicy.v1.Finding;
import dev.deltapolicy.v1.Verdict;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the server is told of the table and its files. */
final class StateBeforeCommitTest extends GateFixture {
  @Test
  void rememberedStateServesUntilTheTableIsMadeAnew() throws IOException {
    plant(name(0), info("a"), PROTOCOL, metadata("first"));
    assertEquals("first", idBefore(1));
    assertEquals("remembered", idBefore(2));
    plant(name(3), info("another writer's"));
    assertEquals("remembered", idBefore(4));
    plant(name(5), info("another writer's"), metadata("changed"));
    assertEquals("changed", idBefore(6));
    plant(name(6), info("the new table's"), metadata("again"));
    assertEquals("again", idBefore(7));
  }

  @ParameterizedTest
  @CsvSource({"a, summed", "another, logged"})
  void checksumCountsOnlyIfItIsTheCommits(String transaction, String id) throws IOException {
    plant(name(0), info("a"), PROTOCOL, metadata("logged"));
    plant(
        LogFolder.padded(0) + ".crc",
        "{'txnId':'%s','numFiles':7,'protocol':{},'metadata':{'id':'summed'}}"
            .formatted(transaction));
    assertEquals(id, idBefore(1));
    assertFalse(requests.get(0).hasCurrentFileCount());
  }

  private void answerRuinedAtFirst(Verdict first, Status afterwards) {
    script =
        response -> {
          if (requests.size() == 1) {
            response.setVerdict(first);
            response.addFindings(Finding.newBuilder().setCode("EXISTING_FILES_RUINED"));
            status = afterwards;
          }
        };
  }

  @ParameterizedTest
  @CsvSource({
    "VERDICT_ALLOWED, VERDICT_DENIED, OK, false",
    "VERDICT_DENIED, VERDICT_ALLOWED, OK, true",
    "VERDICT_DENIED, VERDICT_ALLOWED, UNAVAILABLE, false"
  })
  void commitThatCouldRuinFilesIsCheckedOnTheLiveOnes(
      Verdict first, Verdict second, Status.Code code, boolean written) throws IOException {
    conf.set("deltapolicy.onOutage", "allow");
    plant(name(0), PROTOCOL, metadata("t"), "{'add':{'path':'a'}}", "{'add':{'path':'b'}}");
    answerRuinedAtFirst(first, code.toStatus());
    verdict = second;
    String[] lines = {metadata("u"), "{'remove':{'path':'a'}}", "{'remove':{'path':'x'}}"};
    if (written) {
      write(name(1), lines);
    } else {
      assertThrows(CommitRefusedException.class, () -> write(name(1), lines));
    }
    assertEquals(3, requests.get(1).getCurrentFileCount());
    assertEquals(written, Files.exists(log.resolve(name(1))));
  }

  @Test
  void unknownFilesStopOnlyACommitThatCouldRuinThem() throws IOException {
    conf.set("deltapolicy.onOutage", "allow");
    plant(name(1), PROTOCOL, metadata("t"));
    answerRuinedAtFirst(Verdict.VERDICT_ALLOWED, Status.OK);
    var refusal = assertThrows(CommitRefusedException.class, () -> write(name(2), metadata("u")));
    assertFalse(refusal.isDenied());
    assertTrue(refusal.getMessage().contains(name(0) + " is missing"), refusal.getMessage());
    write(name(2), "{'add':{'path':'a'}}");
    assertEquals(2, requests.size());
  }

  @Test
  void damagedHintsAndCheckpointsArePassedOver() throws IOException {
    plant(LogFolder.padded(1) + ".checkpoint.a.json", PROTOCOL, metadata("checkpointed"));
    plant(name(2), info("a"));
    plant(LogFolder.padded(2) + ".checkpoint.parquet", "not Parquet");
    plant(LogFolder.padded(2) + ".crc", "{'txnId':");
    plant("_last_checkpoint", "{'version':2}");
    assertEquals("checkpointed", idBefore(3));
  }

  @Test
  void logThatCannotBeReadFailsClosedEvenIfOutagesDoNot() throws IOException {
    conf.set("deltapolicy.onOutage", "allow");
    plant(name(1), info("a"));
    assertFalse(assertThrows(CommitRefusedException.class, () -> idBefore(2)).isDenied());
  }
}
