package dev.deltapolicy.spark;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.internal.SQLConf;

/** Picks out of a session's settings what the rules read. The others may hold secrets. */
final class SessionSettings {
  private static final String DEFAULTS = "spark.databricks.delta.properties.defaults.";

  private static final Set<String> SETTINGS = listed("setting");
  private static final Set<String> PROPERTIES =
      listed("property").stream().map(SessionSettings::lower).collect(Collectors.toSet());

  private SessionSettings() {}

  /** A key that may be a mistyped default stays, for its warning, and loses its value. */
  static Map<String, String> needed(Map<String, String> settings) {
    Map<String, String> needed = new HashMap<>();
    settings.forEach(
        (key, value) -> {
          if (SETTINGS.contains(key)
              || (key.startsWith(DEFAULTS) && isProperty(key.substring(DEFAULTS.length())))) {
            needed.put(key, value);
          } else if (mayBeMistypedDefault(lower(key))) {
            needed.put(key, "");
          }
        });
    return needed;
  }

  /** Makes these table properties the session's defaults. */
  static void setDefaults(SQLConf session, Map<String, String> properties) {
    properties.forEach(
        (key, value) -> session.setConfString(key.replaceFirst("^delta\\.", DEFAULTS), value));
  }

  private static boolean isProperty(String name) {
    return name.startsWith("feature.") || PROPERTIES.contains(lower(name));
  }

  private static boolean mayBeMistypedDefault(String key) {
    if (key.contains("delta")) {
      for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
        if (isProperty(key.substring(dot + 1))) {
          return true;
        }
      }
    }
    return key.startsWith(DEFAULTS);
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  private static Set<String> listed(String kind) {
    try {
      return Resources.readLines(
              SessionSettings.class.getResource("session_keys.txt"), StandardCharsets.UTF_8)
          .stream()
          .filter(line -> line.startsWith(kind + " "))
          .map(line -> line.substring(kind.length() + 1))
          .collect(Collectors.toSet());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
