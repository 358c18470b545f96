package dev.deltapolicy.spark;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/** Puts the gate in the place of a job's log stores, and names those as the ones that write. */
final class LogStores {
  private static final Logger LOG = LoggerFactory.getLogger(DeltaPolicyPlugin.class);
  // By name, so that a job without Delta still starts.
  private static final String GATE = "dev.deltapolicy.logstore.GatedLogStore";
  private static final String KERNELS_GATE = GATE + "$ForKernel";
  private static final String BY_SCHEME = "org.apache.spark.sql.delta.storage.DelegatingLogStore";
  private static final String KERNEL =
      "io.delta.kernel.defaults.internal.logstore.LogStoreProvider";
  private static final Pattern SPARKS_KEY =
      Pattern.compile("(?:spark\\.)?delta\\.logStore\\.(class|.+\\.impl)");
  private static final Pattern KEY_WITH_SCHEME =
      Pattern.compile(
          "(?:fs|io\\.delta\\.kernel\\.logStore|deltapolicy\\.logStore)\\.([a-z0-9+-]+)\\.impl");
  // Kernel has no key for all schemes. It looks a bare path up as "null".
  private static final String SCHEMES =
      "null file hdfs viewfs s3 s3a s3n abfs abfss adl wasb wasbs gs";

  private final SparkConf spark;
  private final Configuration hadoop;

  LogStores(SparkConf spark, Configuration hadoop) {
    this.spark = spark;
    this.hadoop = hadoop;
  }

  void installGate() {
    gateSpark();
    if (kernelCanLoadGate()) {
      gateKernel();
    } else {
      LOG.warn(
          "Delta Policy does not check commits made through Kernel, which cannot load its jar."
              + " Give the jar to Spark in the same way as Delta's own.");
    }
  }

  private void gateSpark() {
    Map<String, String> stores = takeSparksStores();
    // A job that names the gate itself has hidden its own store, so S3's default would be a guess.
    boolean hidden = stores.values().removeIf(GATE::equals);
    stores.remove("class", BY_SCHEME);
    stores.forEach((key, store) -> hadoop.setIfUnset("deltapolicy.logStore." + key, store));
    if (!hidden && hadoop.get("deltapolicy.logStore.class") == null) {
      for (String scheme : Arrays.asList("s3", "s3a", "s3n")) {
        hadoop.setIfUnset(
            "deltapolicy.logStore." + scheme + ".impl", "io.delta.storage.S3SingleDriverLogStore");
      }
    }
    spark.set("spark.delta.logStore.class", GATE);
  }

  // By "class" or "SCHEME.impl". Delta would refuse the same contradictions.
  private Map<String, String> takeSparksStores() {
    Map<String, String> stores = new TreeMap<>();
    for (Tuple2<String, String> setting : spark.getAll()) {
      Matcher key = SPARKS_KEY.matcher(setting._1());
      if (key.matches()) {
        String other = stores.put(key.group(1), setting._2());
        if (other != null && !other.equals(setting._2())) {
          throw new IllegalArgumentException(
              "delta.logStore." + key.group(1) + " has two values, with and without 'spark.'");
        }
        spark.remove(setting._1());
      }
    }
    if (stores.containsKey("class") && stores.size() > 1) {
      throw new IllegalArgumentException(
          "spark.delta.logStore.class excludes spark.delta.logStore.SCHEME.impl");
    }
    return stores;
  }

  private void gateKernel() {
    Set<String> schemes = new TreeSet<>(Arrays.asList(SCHEMES.split(" ")));
    schemes.add(FileSystem.getDefaultUri(hadoop).getScheme());
    for (Map.Entry<String, String> setting : hadoop) {
      Matcher key = KEY_WITH_SCHEME.matcher(setting.getKey());
      if (key.matches()) {
        schemes.add(key.group(1));
      }
    }
    for (String scheme : schemes) {
      String key = "io.delta.kernel.logStore." + scheme + ".impl";
      String own = hadoop.getTrimmed(key);
      if (own != null && !own.startsWith(GATE)) {
        hadoop.setIfUnset("deltapolicy.kernelLogStore." + scheme + ".impl", own);
      }
      hadoop.set(key, KERNELS_GATE);
    }
  }

  // Kernel asks only its own class loader, and could not even read with a store that is not there.
  private static boolean kernelCanLoadGate() {
    ClassLoader kernels;
    try {
      kernels = Class.forName(KERNEL, false, Scala.loader()).getClassLoader();
    } catch (ClassNotFoundException noKernel) {
      return true;
    }
    return kernels.getResource(GATE.replace('.', '/') + ".class") != null;
  }
}
