package dev.deltapolicy.logstore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.deltapolicy.state.LogFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which store really writes, and when it may. */
final class InnerStoreTest extends GateFixture {
  private Path onS3(String scheme, String name) {
    conf.set("fs." + scheme + ".impl", FakeS3.class.getName());
    return new Path(scheme + "://" + log.resolve(name));
  }

  @Test
  void kernelsStoreComesBeforeTheSchemesAndThatBeforeTheGeneralOne() {
    conf.set("deltapolicy.logStore.class", "io.delta.storage.AzureLogStore");
    conf.set("deltapolicy.kernelLogStore.file.impl", "io.delta.storage.HDFSLogStore");
    Path local = new Path("file:/t");
    assertEquals(
        List.of("HDFSLogStore", "LocalLogStore", "AzureLogStore"),
        List.of(
                ((GatedLogStore) new GatedLogStore.ForKernel(conf)).storeOf(local),
                new GatedLogStore(conf).storeOf(local),
                new GatedLogStore(conf).storeOf(new Path("s3a://lake/t")))
            .stream()
            .map(store -> store.getClass().getSimpleName())
            .toList());
  }

  @ParameterizedTest
  @CsvSource({"s3, mode, enforce", "s3a, mode, report", "s3n, onOutage, allow"})
  void s3TakesNoCommitUntilItsStoreIsNamed(String scheme, String key, String value)
      throws IOException {
    conf.set("deltapolicy." + key, value);
    plant(name(0), PROTOCOL, metadata("t"));
    Path next = onS3(scheme, name(1));
    String setting = "deltapolicy.logStore." + scheme + ".impl";
    String message =
        assertThrows(CommitRefusedException.class, () -> write(next, info("a"))).getMessage();
    for (String text : List.of(setting, "S3DynamoDBLogStore", "S3SingleDriverLogStore")) {
      assertTrue(message.contains(text), message);
    }
    assertFalse(Files.exists(log.resolve(name(1))));

    var reader = new GatedLogStore(conf);
    assertEquals(name(0), reader.listFrom(onS3(scheme, "0"), conf).next().getPath().getName());
    try (var lines = reader.read(onS3(scheme, name(0)), conf)) {
      assertEquals(json(PROTOCOL).get(0), lines.next());
    }

    conf.set(setting, "io.delta.storage.S3SingleDriverLogStore");
    write(next, info("a"));
    assertTrue(Files.exists(log.resolve(name(1))));
  }

  @Test
  void barePathIsOnS3IfTheDefaultFileSystemIs() {
    onS3("s3a", "");
    conf.set("fs.defaultFS", "s3a:///");
    var refusal = assertThrows(CommitRefusedException.class, () -> write(name(0), PROTOCOL));
    assertTrue(refusal.getMessage().contains("logStore.s3a.impl"), refusal.getMessage());
    assertFalse(Files.exists(log));
  }

  @Test
  void ratifiedCommitIsPublishedOnS3WithAnyStore() throws IOException {
    plant(name(0), "{'protocol':{'writerFeatures':['catalogManaged']}}", metadata("t"));
    plant("_staged_commits/" + LogFolder.padded(1) + ".x.json", info("a"));
    write(onS3("s3a", name(1)), info("a"));
    assertTrue(Files.exists(log.resolve(name(1))));
  }

  @Test
  void innerStoreIsLoggedOnce() {
    conf.set("deltapolicy.logStore.once.impl", "io.delta.storage.LocalLogStore");
    var logged = new ByteArrayOutputStream();
    PrintStream original = System.err;
    System.setErr(new PrintStream(logged));
    try {
      new GatedLogStore(conf).storeOf(new Path("once:/t"));
      new GatedLogStore(conf).storeOf(new Path("once:/u"));
    } finally {
      System.setErr(original);
    }
    String text = "once: with io.delta.storage.LocalLogStore";
    assertEquals(1, logged.toString().lines().filter(line -> line.contains(text)).count());
  }

  @ParameterizedTest
  @CsvSource({
    "s3a, S3SingleDriverLogStore",
    "ABFSS, AzureLogStore",
    "gs, GCSLogStore",
    "hdfs, HDFSLogStore",
    "file, LocalLogStore"
  })
  void eachSchemeHasItsRealStore(String scheme, String store) {
    var chosen = new GatedLogStore(conf).storeOf(new Path(scheme + "://lake/t"));
    assertEquals(store, chosen.getClass().getSimpleName());
  }
}
