package dev.deltapolicy.logstore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.deltapolicy.v1.Verdict;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the settings let through, and which are refused. */
final class SettingsTest extends GateFixture {
  @ParameterizedTest
  @CsvSource({
    "mode, enforce, UNAVAILABLE, false",
    "mode, report, OK, true",
    "mode, Report, UNAUTHENTICATED, true",
    "onOutage, allow, UNAVAILABLE, true",
    "onOutage, allow, OK, false",
    "onOutage, allow, UNAUTHENTICATED, false"
  })
  void settingsDecideWhatIsWritten(String key, String value, Status.Code code, boolean written)
      throws IOException {
    conf.set("deltapolicy." + key, value);
    verdict = Verdict.VERDICT_DENIED;
    status = code.toStatus();
    if (written) {
      write(name(0), PROTOCOL);
    } else {
      assertThrows(CommitRefusedException.class, () -> write(name(0), PROTOCOL));
    }
    assertEquals(written, Files.exists(log.resolve(name(0))));
  }

  @ParameterizedTest
  @CsvSource({
    "tls.cafile, x, is not a setting",
    "mode, off, must be enforce or report",
    "deadline, 5, with its unit",
    "namePattern, (, not a valid regular expression",
    "namePattern, t, needs a group",
    "tokenFile, /no/such/file, cannot be read",
    "token, two words, one word",
    "jobId, caf\u00e9, printable ASCII",
    "tls.certFile, x, go together",
    "target, ' ', is empty"
  })
  void badSettingIsNamed(String key, String value, String reason) {
    conf.set("deltapolicy." + key, value);
    String message =
        assertThrows(CommitRefusedException.class, () -> write(name(0), PROTOCOL)).getMessage();
    assertTrue(message.contains("deltapolicy." + key) && message.contains(reason), message);
  }

  @Test
  void tokenIsKeptFromTheNetworkWithoutTls() {
    conf.set("deltapolicy.target", "policy.invalid:50051");
    conf.set("deltapolicy.token", "secret");
    assertThrows(IllegalArgumentException.class, () -> new Settings(conf));
    conf.set("deltapolicy.tls", "true");
    assertTrue(new Settings(conf).tls);
  }
}
