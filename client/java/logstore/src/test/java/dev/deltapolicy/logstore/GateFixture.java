package dev.deltapolicy.logstore;

import dev.deltapolicy.state.LogFolder;
import dev.deltapolicy.v1.PolicyServiceGrpc;
import dev.deltapolicy.v1.ValidateCommitRequest;
import dev.deltapolicy.v1.ValidateCommitResponse;
import dev.deltapolicy.v1.Verdict;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A table's folder and a scripted server. tests/interop/logstore has the real one, and engines. */
abstract class GateFixture {
  static final String PROTOCOL = "{'protocol':{'minReaderVersion':1,'minWriterVersion':2}}";

  @TempDir java.nio.file.Path folder;
  final Configuration conf = new Configuration();
  final List<ValidateCommitRequest> requests = new CopyOnWriteArrayList<>();
  volatile Verdict verdict = Verdict.VERDICT_ALLOWED;
  volatile boolean silent;
  volatile Status status = Status.OK;
  volatile Consumer<ValidateCommitResponse.Builder> script = response -> {};
  java.nio.file.Path log;
  Server server;

  @BeforeEach
  void start() throws IOException {
    var service =
        new PolicyServiceGrpc.PolicyServiceImplBase() {
          @Override
          public void validateCommit(
              ValidateCommitRequest request, StreamObserver<ValidateCommitResponse> observer) {
            requests.add(request);
            if (silent) {
              return;
            }
            if (!status.isOk()) {
              observer.onError(status.asException());
              return;
            }
            var after = request.getCurrent().toBuilder();
            after.setVersion(after.getVersion() + 1).getMetadataBuilder().setId("remembered");
            var response = ValidateCommitResponse.newBuilder().setVerdict(verdict).setTable(after);
            script.accept(response);
            observer.onNext(response.build());
            observer.onCompleted();
          }
        };
    var address = new InetSocketAddress("127.0.0.1", 0);
    server = NettyServerBuilder.forAddress(address).addService(service).build().start();
    conf.set("deltapolicy.target", "127.0.0.1:" + server.getPort());
    conf.set("deltapolicy.logStore.file.impl", "io.delta.storage.LocalLogStore");
    conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    log = Files.createDirectories(folder.resolve("bi.db/t/_delta_log"));
  }

  @AfterEach
  void stop() {
    server.shutdownNow();
  }

  static String name(long version) {
    return LogFolder.padded(version) + ".json";
  }

  static String info(String transaction) {
    return "{'commitInfo':{'txnId':'" + transaction + "'}}";
  }

  static String metadata(String id) {
    return "{'metaData':{'id':'" + id + "'}}";
  }

  static List<String> json(String... lines) {
    return List.of(lines).stream().map(line -> line.replace('\'', '"')).toList();
  }

  void plant(String name, String... lines) throws IOException {
    Files.createDirectories(log.resolve(name).getParent());
    Files.write(log.resolve(name), json(lines));
  }

  void write(String name, String... lines) throws IOException {
    write(new Path(log.resolve(name).toString()), lines);
  }

  String idBefore(long version) throws IOException {
    write(name(version), info("of " + version));
    return requests.get(requests.size() - 1).getCurrent().getMetadata().getId();
  }

  void write(Path path, String... lines) throws IOException {
    new GatedLogStore(conf).write(path, json(lines).iterator(), false, conf);
  }
}
