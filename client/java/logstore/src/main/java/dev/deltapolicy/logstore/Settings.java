package dev.deltapolicy.logstore;

import dev.deltapolicy.client.PolicyClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.hadoop.conf.Configuration;

/** The {@code deltapolicy.*} keys of Hadoop's configuration. docs/logstore.md describes them. */
final class Settings {
  static final String PREFIX = "deltapolicy.";

  private static final List<String> KEYS =
      Arrays.asList(
          "target",
          "mode",
          "onOutage",
          "deadline",
          "namePattern",
          "jobId",
          "logStore.class",
          "tls",
          "tls.caFile",
          "tls.certFile",
          "tls.keyFile",
          "tls.serverName",
          "token",
          "tokenFile",
          "allowPlaintextToken");
  private static final Pattern STORE_KEY =
      Pattern.compile("(logStore|kernelLogStore)\\.[a-z0-9+.-]+\\.impl");
  private static final Pattern TIME = Pattern.compile("([1-9]\\d{0,8}) ?(ms|s|m)");

  final Map<String, String> values = new TreeMap<>();
  final boolean reportOnly;
  final boolean allowOnOutage;
  final boolean tls;
  final Duration deadline;
  private final Pattern namePattern;

  /** Throws IllegalArgumentException, since a misspelled key could turn the gate or TLS off. */
  Settings(Configuration conf) {
    conf.getPropsWithPrefix(PREFIX).forEach((key, value) -> values.put(key, value.trim()));
    for (String key : values.keySet()) {
      if (!KEYS.contains(key) && !STORE_KEY.matcher(key).matches()) {
        throw fault(
            key, "is not a setting. Use " + String.join(", ", KEYS) + ", logStore.SCHEME.impl");
      }
      if (values.get(key).isEmpty()) {
        throw fault(key, "is empty");
      }
    }
    if (!has("target")) {
      throw fault("target", "is not set. In Spark, set spark.hadoop.deltapolicy.target=HOST:PORT");
    }
    if (get("target").matches("(?i)https?://.*")) {
      throw fault("target", "is HOST:PORT, with no http:// or https://");
    }
    reportOnly = choose("mode", "enforce", "report");
    allowOnOutage = choose("onOutage", "deny", "allow");
    boolean implied = values.keySet().stream().anyMatch(key -> key.startsWith("tls."));
    tls = choose("tls", "false", "true") || implied;
    deadline = has("deadline") ? time(get("deadline")) : PolicyClient.DEFAULT_DEADLINE;
    namePattern = has("namePattern") ? pattern(get("namePattern")) : null;
    if (has("jobId") && !get("jobId").matches("\\p{Print}{1,256}")) {
      throw fault("jobId", "must be at most 256 characters of printable ASCII");
    }
    // Spark copies its own settings into Hadoop's.
    String application = conf.getTrimmed("spark.app.id", "");
    if (!application.isEmpty()) {
      values.putIfAbsent("jobId", application.replaceAll("\\P{Print}", "?"));
    }
    if (has("tls.certFile") != has("tls.keyFile")) {
      throw fault("tls.certFile", "and tls.keyFile go together");
    }
    if (has("token") && has("tokenFile")) {
      throw fault("token", "excludes tokenFile");
    }
    boolean loopback = get("target").matches("(localhost|127(\\.\\d+){3}|\\[::1\\]):\\d+");
    boolean mayBeSeen = !tls && !loopback && !choose("allowPlaintextToken", "false", "true");
    if ((has("token") || has("tokenFile")) && mayBeSeen) {
      throw fault("token", "would leave this machine in plaintext; set deltapolicy.tls=true");
    }
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  String get(String key) {
    return values.get(key);
  }

  /** Whether a change may go ahead although the server gave no answer. */
  boolean excuses(boolean outage) {
    return reportOnly || (allowOnOutage && outage);
  }

  /** The pattern's groups in the location, joined by dots, or else the catalog's name. */
  String nameOf(String location, String catalogName) {
    Matcher match = namePattern == null ? null : namePattern.matcher(location);
    List<String> parts = new ArrayList<>();
    if (match != null && match.find()) {
      for (int group = 1; group <= match.groupCount(); group++) {
        if (match.group(group) != null) {
          parts.add(match.group(group));
        }
      }
    }
    return parts.isEmpty() ? catalogName : String.join(".", parts);
  }

  // True for the second choice. The first is the default.
  private boolean choose(String key, String first, String second) {
    String value = values.getOrDefault(key, first).toLowerCase(Locale.ROOT);
    if (!value.equals(first) && !value.equals(second)) {
      throw fault(key, "must be " + first + " or " + second);
    }
    return value.equals(second);
  }

  private static Duration time(String text) {
    Matcher match = TIME.matcher(text);
    if (!match.matches()) {
      throw fault("deadline", "must be a time with its unit, such as 500ms, 5s or 1m");
    }
    long unit = match.group(2).equals("ms") ? 1 : match.group(2).equals("s") ? 1000 : 60_000;
    return Duration.ofMillis(Long.parseLong(match.group(1)) * unit);
  }

  private static Pattern pattern(String text) {
    try {
      Pattern pattern = Pattern.compile(text);
      if (pattern.matcher("").groupCount() == 0) {
        throw fault("namePattern", "needs a group in parentheses for each part of the name");
      }
      return pattern;
    } catch (PatternSyntaxException malformed) {
      throw fault(
          "namePattern", "is not a valid regular expression: " + malformed.getDescription());
    }
  }

  static IllegalArgumentException fault(String key, String what) {
    return new IllegalArgumentException(PREFIX + key + " " + what);
  }
}
