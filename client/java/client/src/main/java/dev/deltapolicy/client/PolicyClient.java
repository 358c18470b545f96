package dev.deltapolicy.client;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.rpc.ErrorInfo;
import dev.deltapolicy.client.Answer.Outcome;
import dev.deltapolicy.v1.Finding;
import dev.deltapolicy.v1.PolicyServiceGrpc;
import dev.deltapolicy.v1.PolicyServiceGrpc.PolicyServiceBlockingStub;
import dev.deltapolicy.v1.Refusal;
import dev.deltapolicy.v1.ValidateCommitRequest;
import dev.deltapolicy.v1.ValidateCommitResponse;
import dev.deltapolicy.v1.ValidateCommitStreamRequest;
import dev.deltapolicy.v1.ValidateCommitStreamResponse;
import dev.deltapolicy.v1.Verdict;
import io.grpc.Channel;
import io.grpc.ConnectivityState;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.BlockingClientCall;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Calls PolicyService with a deadline, and tries again while the server is busy or restarting. Safe
 * to share. The caller owns the channel, and gives it any TLS, tokens and load balancing.
 */
public final class PolicyClient {
  public static final Duration DEFAULT_DEADLINE = Duration.ofSeconds(5);

  private static final int MAX_UNARY_BYTES = 1 << 20;
  private static final int PIECE_BYTES = 256 << 10;
  private static final long COMMIT_BYTES_A_SECOND = 8 << 20;
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 1000;
  private static final int ATTEMPTS_WHILE_UNAVAILABLE = 6;
  // Well under any load balancer's idle timeout.
  private static final int IDLE_SECONDS = 10;
  // The server hangs up on a client that pings more often than every 10 seconds.
  private static final int PING_SECONDS = 12;
  private static final int PING_TIMEOUT_SECONDS = 3;

  private final Channel channel;
  private final Duration deadline;
  private final int maxRequestBytes;

  public PolicyClient(Channel channel) {
    this(channel, DEFAULT_DEADLINE, 16 << 20);
  }

  /**
   * @param deadline for each call, retries included. A commit gets one more second for each 8 MiB.
   *     A call that gets no answer on an open connection starts over once, on a new one.
   * @param maxRequestBytes the largest message that the server, or a proxy before it, takes
   */
  public PolicyClient(Channel channel, Duration deadline, int maxRequestBytes) {
    if (deadline.isNegative() || deadline.isZero() || maxRequestBytes <= 0) {
      throw new IllegalArgumentException("The deadline and maxRequestBytes must be positive");
    }
    this.channel = Objects.requireNonNull(channel, "channel");
    this.deadline = deadline;
    this.maxRequestBytes = maxRequestBytes;
  }

  /**
   * Guards a channel against load balancers that drop connections without a word. It closes an idle
   * connection first, and pings one on which calls get no answer.
   */
  public static ManagedChannelBuilder<?> withKeepAlive(ManagedChannelBuilder<?> channel) {
    return channel
        .idleTimeout(IDLE_SECONDS, TimeUnit.SECONDS)
        .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
        .keepAliveTimeout(PING_TIMEOUT_SECONDS, TimeUnit.SECONDS);
  }

  /** Any unary RPC, as in {@code call(stub -> stub.classifyKeys(request))}. */
  public <R extends Message> Answer<R> call(Function<PolicyServiceBlockingStub, R> rpc) {
    return retry(deadline, end -> rpc.apply(stubUntil(end)));
  }

  /** A large commit is streamed. */
  public Answer<ValidateCommitResponse> validateCommit(ValidateCommitRequest request) {
    ByteString text = request.hasCommitJson() ? request.getCommitJsonBytes() : request.getCommitBytes();
    if (text.isEmpty() || fitsOneMessage(request, 0)) {
      return call(stub -> stub.validateCommit(request));
    }
    return validateCommit(request.toBuilder().clearCommit().build(), text.size(), text::newInput);
  }

  /**
   * Checks the {@code size} bytes of a commit, of any size.
   *
   * @param header the request, without a commit
   * @throws UncheckedIOException if the commit cannot be read
   */
  public Answer<ValidateCommitResponse> validateCommit(
      ValidateCommitRequest header, long size, CommitSource commit) {
    if (!fitsOneMessage(header, size)) {
      Duration time = deadline.plusSeconds(size / COMMIT_BYTES_A_SECOND);
      return retry(time, end -> stream(header, size, commit, end));
    }
    try (DataInputStream in = new DataInputStream(commit.open())) {
      ValidateCommitRequest whole = header.toBuilder().setCommitBytes(read(in, size)).build();
      return call(stub -> stub.validateCommit(whole));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  private boolean fitsOneMessage(ValidateCommitRequest request, long more) {
    // A field's tag and length take a few bytes too.
    return request.getSerializedSize() + more + 6 <= Math.min(MAX_UNARY_BYTES, maxRequestBytes);
  }

  private PolicyServiceBlockingStub stubUntil(Deadline end) {
    // The response repeats the table, whose schema may pass gRPC's default of 4 MiB.
    return PolicyServiceGrpc.newBlockingStub(channel)
        .withDeadline(end)
        .withMaxInboundMessageSize(Integer.MAX_VALUE);
  }

  private ValidateCommitResponse stream(
      ValidateCommitRequest header, long size, CommitSource commit, Deadline end) {
    BlockingClientCall<ValidateCommitStreamRequest, ValidateCommitStreamResponse> call =
        PolicyServiceGrpc.newBlockingV2Stub(channel)
            .withDeadline(end)
            .withMaxInboundMessageSize(Integer.MAX_VALUE)
            .validateCommitStream();
    int pieceBytes = Math.max(1, Math.min(PIECE_BYTES, maxRequestBytes / 2));
    try (DataInputStream in = new DataInputStream(commit.open())) {
      // A write fails once the server has answered.
      boolean open = call.write(ValidateCommitStreamRequest.newBuilder().setHeader(header).build());
      for (long left = size; open && left > 0; left -= pieceBytes) {
        ByteString piece = read(in, Math.min(left, pieceBytes));
        open = call.write(ValidateCommitStreamRequest.newBuilder().setPiece(piece).build());
      }
      if (open && call.write(ValidateCommitStreamRequest.newBuilder().setTotalBytes(size).build())) {
        call.halfClose();
      }
      ValidateCommitStreamResponse response = call.read();
      // The status comes after the response.
      if (response == null || call.read() != null) {
        throw Status.INTERNAL.withDescription("expected one response").asRuntimeException();
      }
      return response.getResult();
    } catch (StatusException failed) {
      throw failed.getStatus().asRuntimeException(failed.getTrailers());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw Status.CANCELLED.withCause(interrupted).asRuntimeException();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    } finally {
      call.cancel("The call is over", null);
    }
  }

  private static ByteString read(DataInputStream in, long count) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(count)];
    in.readFully(bytes);
    return ByteString.copyFrom(bytes);
  }

  private <R extends Message> Answer<R> retry(Duration time, Function<Deadline, R> attempt) {
    boolean wasOpen =
        channel instanceof ManagedChannel
            && ((ManagedChannel) channel).getState(false) == ConnectivityState.READY;
    Answer<R> answer = retryWithin(time, attempt);
    // A dead connection looks like a slow server, so the first try keeps all of its time. Asking
    // twice changes nothing.
    boolean unanswered =
        answer.outcome() == Outcome.COULD_NOT_ASK
            && Status.fromThrowable(answer.failure()).getCode() == Status.Code.DEADLINE_EXCEEDED;
    return wasOpen && unanswered ? retryWithin(time, attempt) : answer;
  }

  private <R extends Message> Answer<R> retryWithin(Duration time, Function<Deadline, R> attempt) {
    Deadline end = Deadline.after(time.toNanos(), TimeUnit.NANOSECONDS);
    long longest = FIRST_PAUSE_MILLIS;
    for (int unavailable = 0; ; longest = Math.min(2 * longest, LONGEST_PAUSE_MILLIS)) {
      try {
        return answerOf(attempt.apply(end));
      } catch (StatusRuntimeException error) {
        // The code alone does not tell: RESOURCE_EXHAUSTED is a limit with a Refusal, and load
        // without.
        Refusal refusal = detailOf(error, Refusal.class);
        if (refusal != null) {
          return new Answer<>(Outcome.DENIED, null, refusal.getFindingsList(), error);
        }
        ErrorInfo info = detailOf(error, ErrorInfo.class);
        boolean busy = info != null && info.getReason().equals("SERVER_BUSY");
        boolean down = error.getStatus().getCode() == Status.Code.UNAVAILABLE;
        if (channel instanceof ManagedChannel) {
          reconnectAfter(error.getStatus().getCode(), (ManagedChannel) channel);
        }
        boolean again = busy || (down && ++unavailable < ATTEMPTS_WHILE_UNAVAILABLE);
        if (!again || !pause(longest, end)) {
          return new Answer<>(Outcome.COULD_NOT_ASK, null, Collections.emptyList(), error);
        }
      }
    }
  }

  private static void reconnectAfter(Status.Code failure, ManagedChannel channel) {
    if (failure == Status.Code.UNAVAILABLE) {
      // gRPC would wait up to two minutes before it tried a restarted server again.
      channel.resetConnectBackoff();
    } else if (failure == Status.Code.DEADLINE_EXCEEDED
        && channel.getState(false) == ConnectivityState.READY) {
      // The connection may be dead, so the next call gets a new one. Calls under way go on.
      channel.enterIdle();
    }
  }

  // At random, so that those who were turned away together do not come back together.
  private static boolean pause(long longestMillis, Deadline end) {
    long millis = ThreadLocalRandom.current().nextLong(longestMillis / 2, longestMillis);
    if (millis >= end.timeRemaining(TimeUnit.MILLISECONDS)) {
      return false;
    }
    try {
      Thread.sleep(millis);
      return true;
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static <R extends Message> Answer<R> answerOf(R response) {
    FieldDescriptor verdict = response.getDescriptorForType().findFieldByName("verdict");
    FieldDescriptor listed = response.getDescriptorForType().findFieldByName("findings");
    List<Finding> findings = new ArrayList<>();
    for (int at = 0; listed != null && at < response.getRepeatedFieldCount(listed); at++) {
      findings.add((Finding) response.getRepeatedField(listed, at));
    }
    // A test for VERDICT_DENIED would let an unset or future verdict through.
    boolean allowed =
        verdict == null
            || response.getField(verdict).equals(Verdict.VERDICT_ALLOWED.getValueDescriptor());
    return new Answer<>(allowed ? Outcome.ALLOWED : Outcome.DENIED, response, findings, null);
  }

  private static <D extends Message> D detailOf(StatusRuntimeException error, Class<D> type) {
    try {
      for (Any detail : StatusProto.fromThrowable(error).getDetailsList()) {
        if (detail.is(type)) {
          return detail.unpack(type);
        }
      }
    } catch (InvalidProtocolBufferException | IllegalArgumentException damagedDetails) {
      error.addSuppressed(damagedDetails);
    }
    return null;
  }
}
