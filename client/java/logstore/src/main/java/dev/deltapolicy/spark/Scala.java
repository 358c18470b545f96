package dev.deltapolicy.spark;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import scala.Option;
import scala.Product;
import scala.Tuple2;
import scala.collection.Iterable;
import scala.collection.Iterator;

/**
 * Reaches Spark and Delta by name. Their signatures differ between releases, and any that has a
 * Seq differs between Scala 2.12 and 2.13.
 */
final class Scala {
  private Scala() {}

  static ClassLoader loader() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    return context == null ? Scala.class.getClassLoader() : context;
  }

  /** A Scala {@code object}. */
  static Object object(String name) {
    try {
      return Class.forName(name + "$", true, loader()).getField("MODULE$").get(null);
    } catch (ReflectiveOperationException missing) {
      throw unknownRelease(name, missing);
    }
  }

  /** The class's name without its package, which has moved in some releases. */
  static String kind(Object value) {
    String name = value == null ? "" : value.getClass().getName();
    return name.substring(name.lastIndexOf('.') + 1);
  }

  /** Follows accessors, as in {@code get(table, "deltaLog", "dataPath")}. */
  static Object get(Object start, String... accessors) {
    Object value = start;
    for (String accessor : accessors) {
      try {
        value = invoke(value.getClass().getMethod(accessor), value);
      } catch (NoSuchMethodException missing) {
        throw unknownRelease(kind(value) + "." + accessor, missing);
      }
    }
    return value;
  }

  /** Calls the method that takes just these objects. */
  static Object call(Object target, String name, Object... arguments) {
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name) && takes(method, arguments)) {
        return invoke(method, target, arguments);
      }
    }
    throw unknownRelease(kind(target) + "." + name, null);
  }

  /** Calls a method with the default for each of its parameters. */
  static Object callWithDefaults(Object target, String name) {
    Method method = longest(target, name);
    return invoke(method, target, defaults(target, method));
  }

  /** Copies a case class, with another value in the first field that holds {@code old}. */
  static Object copy(Object original, Object old, Object value) {
    Method copy = longest(original, "copy");
    Object[] fields = defaults(original, copy);
    for (int at = 0; at < fields.length; at++) {
      if (fields[at] == old) {
        fields[at] = value;
        return invoke(copy, original, fields);
      }
    }
    throw unknownRelease(kind(original) + ".copy", null);
  }

  static Optional<Object> optional(Object option) {
    Option<?> value = (Option<?>) option;
    return value.isDefined() ? Optional.ofNullable(value.get()) : Optional.empty();
  }

  static <T> List<T> list(Object iterable, Class<T> type) {
    return drain(((Iterable<?>) iterable).iterator(), type);
  }

  static List<Object> fields(Product caseClass) {
    return drain(caseClass.productIterator(), Object.class);
  }

  /** The values that a function literal holds from the code around it. */
  static List<Object> captured(Object function) {
    try {
      Method describe = function.getClass().getDeclaredMethod("writeReplace");
      describe.setAccessible(true);
      SerializedLambda lambda = (SerializedLambda) invoke(describe, function);
      Object[] values = new Object[lambda.getCapturedArgCount()];
      Arrays.setAll(values, lambda::getCapturedArg);
      return Arrays.asList(values);
    } catch (NoSuchMethodException missing) {
      throw unknownRelease(kind(function) + ".writeReplace", missing);
    }
  }

  static Object emptyMap() {
    return get(object("scala.collection.immutable.Map"), "empty");
  }

  /** Leaves out null values. */
  static Map<String, String> map(Object scalaMap) {
    Map<String, String> entries = new LinkedHashMap<>();
    for (Tuple2<?, ?> entry : list(scalaMap, Tuple2.class)) {
      if (entry._2() != null) {
        entries.put((String) entry._1(), (String) entry._2());
      }
    }
    return entries;
  }

  /** An immutable map of the same class, with these entries too. */
  static Object plus(Object scalaMap, Map<String, String> entries) {
    Object result = scalaMap;
    for (Map.Entry<String, String> entry : entries.entrySet()) {
      result = call(result, "updated", entry.getKey(), entry.getValue());
    }
    return result;
  }

  private static <T> List<T> drain(Iterator<?> values, Class<T> type) {
    List<T> list = new ArrayList<>();
    while (values.hasNext()) {
      list.add(type.cast(values.next()));
    }
    return list;
  }

  private static boolean takes(Method method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    boolean fits = types.length == arguments.length;
    for (int at = 0; fits && at < types.length; at++) {
      fits = types[at].isInstance(arguments[at]);
    }
    return fits;
  }

  private static Method longest(Object target, String name) {
    return Arrays.stream(target.getClass().getMethods())
        .filter(method -> method.getName().equals(name))
        .max((one, other) -> one.getParameterCount() - other.getParameterCount())
        .orElseThrow(() -> unknownRelease(kind(target) + "." + name, null));
  }

  private static Object[] defaults(Object target, Method method) {
    Object[] values = new Object[method.getParameterCount()];
    Arrays.setAll(values, at -> get(target, method.getName() + "$default$" + (at + 1)));
    return values;
  }

  private static Object invoke(Method method, Object target, Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException failed) {
      throw Scala.<RuntimeException>rethrow(failed.getCause());
    } catch (IllegalAccessException hidden) {
      throw unknownRelease(method.toString(), hidden);
    }
  }

  /** Throws it as it is, as Scala would, so that Spark's errors keep their class. */
  @SuppressWarnings("unchecked")
  static <T extends Throwable> T rethrow(Throwable failure) throws T {
    throw (T) failure;
  }

  private static IllegalStateException unknownRelease(String member, Exception cause) {
    return new IllegalStateException(
        "Delta Policy's plug-in does not know this release of Spark or Delta: it lacks " + member,
        cause);
  }
}
