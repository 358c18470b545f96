package dev.deltapolicy.logstore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Through a load balancer that drops connections. */
final class ConnectionTest extends GateFixture {
  private void commitThrough(DroppingProxy proxy, String deadline, long version)
      throws IOException {
    conf.set("deltapolicy.target", proxy.target());
    conf.set("deltapolicy.deadline", deadline);
    write(name(version), PROTOCOL, metadata("t"));
  }

  // One test, so that one connection's wait for a ping is the other's idle time.
  @Test
  void connectionThatWasDroppedInSilenceIsReplaced() throws IOException {
    try (var busy = new DroppingProxy(server.getPort());
        var idle = new DroppingProxy(server.getPort())) {
      commitThrough(busy, "1m", 0);
      // Too short for a ping to save the call.
      commitThrough(idle, "2500ms", 1);
      commitThrough(busy, "1m", 2);
      assertEquals(1, busy.connections());
      busy.drop();
      idle.drop();
      // Each within its deadline, so before any second try.
      assertTimeout(Duration.ofMinutes(1), () -> commitThrough(busy, "1m", 3));
      assertTimeout(Duration.ofMillis(2500), () -> commitThrough(idle, "2500ms", 4));
      assertEquals(List.of(2, 2), List.of(busy.connections(), idle.connections()));
    }
  }

  @Test
  void commitJustAfterADropIsAskedAboutOnOneNewConnection() throws IOException {
    try (var proxy = new DroppingProxy(server.getPort())) {
      commitThrough(proxy, "2500ms", 0);
      proxy.drop();
      commitThrough(proxy, "2500ms", 1);
      assertEquals(List.of(2, 2), List.of(proxy.connections(), requests.size()));

      // Now the server is what stays silent.
      silent = true;
      assertThrows(CommitRefusedException.class, () -> commitThrough(proxy, "2500ms", 2));
      assertEquals(List.of(3, 4), List.of(proxy.connections(), requests.size()));
    }
  }
}
