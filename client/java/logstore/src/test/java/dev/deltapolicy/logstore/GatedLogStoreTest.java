package dev.deltapolicy.logstore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.deltapolicy.state.LogFolder;
import dev.deltapolicy.v1.Finding;
import dev.deltapolicy.v1.Severity;
import dev.deltapolicy.v1.ValidateCommitRequest;
import dev.deltapolicy.v1.Verdict;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which writes are checked, under what name, and what a denial does. */
final class GatedLogStoreTest extends GateFixture {
  @Test
  void firstCommitIsCheckedAndWrittenAsItWas() throws IOException {
    conf.set("deltapolicy.namePattern", "([^/]+)\\.db/([^/]+)$");
    write(name(0), "é\r", "", PROTOCOL);
    String text = String.join("\n", json("é\r", "", PROTOCOL, ""));
    assertEquals(text, Files.readString(log.resolve(name(0))));
    assertEquals(text, requests.get(0).getCommitBytes().toStringUtf8());
    assertFalse(requests.get(0).hasCurrent());
    assertEquals("file:" + log.getParent(), requests.get(0).getTableLocation());
    assertEquals("bi.t", requests.get(0).getTableName());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "00000000000000000010.checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json",
        "00000000000000000001.00000000000000000005.compacted.json",
        "_staged_commits/00000000000000000001.80a083e8.json",
        "_last_checkpoint"
      })
  void whatIsNoCommitIsNotChecked(String name) throws IOException {
    Files.createDirectories(log.resolve(name).getParent());
    write(name, "{}");
    assertEquals(List.of(), requests);
    assertTrue(Files.exists(log.resolve(name)));
  }

  @ParameterizedTest
  @CsvSource({"POLICY_TABLE_UNIDENTIFIED, true", "POLICY_CHANGE_DENIED, false"})
  void onlyADenialForWantOfANameHintsAtThePattern(String code, boolean hinted) {
    verdict = Verdict.VERDICT_DENIED;
    var finding = Finding.newBuilder().setCode(code).setSeverity(Severity.SEVERITY_ERROR);
    script = response -> response.addFindings(finding.setSubject("table_name"));
    var refusal = assertThrows(CommitRefusedException.class, () -> write(name(0), PROTOCOL));
    assertEquals(hinted, refusal.getMessage().contains("deltapolicy.namePattern"));
  }

  @Test
  void takenVersionIsAConflictAndNoVerdict() throws IOException {
    verdict = Verdict.VERDICT_DENIED;
    plant(name(0), PROTOCOL, metadata("t"));
    assertTrue(assertThrows(CommitRefusedException.class, () -> idBefore(1)).isDenied());
    plant(name(1), info("the winner"));
    assertThrows(FileAlreadyExistsException.class, () -> idBefore(1));
  }

  @Test
  void onlyAStagedCommitOfACoordinatedTableIsABackfill() throws IOException {
    verdict = Verdict.VERDICT_DENIED;
    String staged = "_staged_commits/" + LogFolder.padded(1) + ".x.json";
    plant(name(0), "{'protocol':{'writerFeatures':['catalogManaged']}}", metadata("t"));
    assertThrows(CommitRefusedException.class, () -> write(name(1), info("a")));
    plant(staged, info("a"));
    write(name(1), info("a"));
    assertEquals(1, requests.size());

    Files.delete(log.resolve(name(1)));
    plant(name(0), PROTOCOL, metadata("t"));
    assertThrows(CommitRefusedException.class, () -> write(name(1), info("a")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s\n%s", "%s\r\n%s\r\n", "%s\n%s\n"})
  void stagedCommitIsKnownByItsLines(String layout) throws IOException {
    verdict = Verdict.VERDICT_DENIED;
    plant(name(0), "{'protocol':{'writerFeatures':['catalogManaged']}}", metadata("t"));
    var staging = Files.createDirectory(log.resolve("_staged_commits"));
    String text = layout.formatted(json(info("a"), metadata("u")).toArray());
    Files.writeString(staging.resolve(LogFolder.padded(1) + ".x.json"), text);
    assertThrows(CommitRefusedException.class, () -> write(name(1), info("a"), metadata("v")));
    assertThrows(CommitRefusedException.class, () -> write(name(1), info("a")));
    write(name(1), info("a"), metadata("u"));
    assertEquals(2, requests.size());
  }

  @Test
  void deniedFirstCommitLeavesNoFolderAndDeletesNoData() throws IOException {
    verdict = Verdict.VERDICT_DENIED;
    Files.createDirectory(log.resolve("_staged_commits"));
    var data = Files.writeString(log.resolveSibling("part-0.parquet"), "rows");
    var refusal = assertThrows(CommitRefusedException.class, () -> write(name(0), PROTOCOL));
    assertFalse(Files.exists(log));
    assertTrue(Files.exists(data));
    assertTrue(refusal.getMessage().contains("still holds files"));
  }

  @Test
  void catalogsNameIsSentForItsTableAndThreadAlone() throws Exception {
    CatalogNames.set(Map.of(new Path("file:" + log.getParent()), "prod.bi.t"));
    try {
      write(name(0), PROTOCOL, metadata("id"));
      var elsewhere = new FutureTask<>(() -> idBefore(1));
      new Thread(elsewhere).start();
      elsewhere.get();
      var other = Files.createDirectories(folder.resolve("other/_delta_log"));
      write(new Path(other + "/" + name(0)), PROTOCOL);
    } finally {
      CatalogNames.set(Map.of());
    }
    var names = requests.stream().map(ValidateCommitRequest::getTableName).toList();
    assertEquals(List.of("prod.bi.t", "", ""), names);
  }

  @Test
  void denialStartsWithTheRuleAndItsFix() {
    verdict = Verdict.VERDICT_DENIED;
    var error = Finding.newBuilder().setSeverity(Severity.SEVERITY_ERROR);
    Finding own = error.setCode("OWN").setMessage("Broken.").build();
    Finding rule = error.setCode("RULE").setRule("bi").setSuggestion("Repair\nit.").build();
    script = response -> response.addFindings(own).addFindings(rule);
    assertEquals(
        "Rule 'bi': Broken. Fix: Repair it. [RULE]\nBroken. [OWN]\n"
            + "Delta Policy denied version 0 of file:"
            + log.getParent(),
        assertThrows(CommitRefusedException.class, () -> write(name(0), PROTOCOL)).getMessage());
  }
}
