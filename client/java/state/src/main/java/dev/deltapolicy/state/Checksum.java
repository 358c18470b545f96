package dev.deltapolicy.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;

/**
 * The checksum file of the version that is asked for. It counts only if it names the commit's
 * transaction: the table may have been made again.
 */
public final class Checksum implements Summary {
  private final LogFolder log;

  public Checksum(LogFolder log) {
    this.log = log;
  }

  @Override
  public void fill(TableState state, long version) throws IOException {
    if (version != state.version()) {
      return;
    }
    JsonNode checksum = log.hint(LogFolder.padded(version) + ".crc");
    JsonNode transaction = LogJson.transactionOf(log.firstAction(version));
    if (!transaction.isTextual() || !transaction.equals(checksum.get("txnId"))) {
      return;
    }
    ObjectNode actions = JsonNodeFactory.instance.objectNode();
    actions.set("protocol", checksum.get("protocol"));
    actions.set("metaData", checksum.get("metadata"));
    state.take(actions);
  }
}
