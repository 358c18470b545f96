import dev.deltapolicy.coordinator.CommitGate;
import dev.deltapolicy.coordinator.GatedCommitCoordinatorClient;
import io.delta.storage.commit.CommitCoordinatorClient;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.coordinatedcommits.CommitCoordinatorBuilder;
import org.apache.spark.sql.delta.coordinatedcommits.InMemoryCommitCoordinator;

/**
 * Gives Spark the coordinator "gated": Delta's in-memory one behind the decorator. In front of the
 * decorator sits a switch that makes Spark a faulty writer, since Spark writes no bad commit.
 */
public final class Harness implements CommitCoordinatorBuilder {
  // Backfills every third commit, so that both staged and backfilled commits are read.
  private final CommitCoordinatorClient coordinator = new InMemoryCommitCoordinator(3);
  private final CommitCoordinatorClient front =
      (CommitCoordinatorClient)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {CommitCoordinatorClient.class},
              this::forward);

  private ManagedChannel channel;
  private volatile CommitCoordinatorClient gated;
  private volatile String lostAction = "";
  private volatile int attempts;

  public void connect(String address, int maxRequestBytes) {
    if (channel != null) {
      channel.shutdownNow();
    }
    channel = Grpc.newChannelBuilder(address, InsecureChannelCredentials.create()).build();
    var gate = new CommitGate(channel, CommitGate.DEFAULT_DEADLINE, maxRequestBytes);
    gated = new GatedCommitCoordinatorClient(coordinator, gate);
  }

  /** Commits lose their actions of this type from now on. */
  public void lose(String action) {
    lostAction = action;
  }

  /** How often Spark has called commit since the last time that this was asked. */
  public int takeAttempts() {
    int count = attempts;
    attempts = 0;
    return count;
  }

  @Override
  public String getName() {
    return "gated";
  }

  @Override
  public CommitCoordinatorClient build(
      SparkSession spark, scala.collection.immutable.Map<String, String> conf) {
    return front;
  }

  private Object forward(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("semanticEquals") && arguments[0] == front) {
      arguments[0] = gated;
    }
    if (method.getName().equals("commit")) {
      attempts++;
      List<Object> actions = new ArrayList<>();
      ((Iterator<?>) arguments[4]).forEachRemaining(actions::add);
      actions.removeIf(action -> action.toString().startsWith("{\"" + lostAction + "\""));
      arguments[4] = actions.iterator();
    }
    try {
      return method.invoke(gated, arguments);
    } catch (InvocationTargetException failure) {
      throw failure.getCause();
    }
  }
}
