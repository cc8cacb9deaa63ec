package fleet;

import java.lang.reflect.Method;

/** The probes are compiled without Maven or JUnit at hand, so they call both by name. */
final class Reflection {
  private Reflection() {}

  @SuppressWarnings("unchecked")
  static <T> T call(Object target, String name, Object... arguments) {
    try {
      for (Method method : target.getClass().getMethods()) {
        if (!method.getName().equals(name) || !accepts(method.getParameterTypes(), arguments)) continue;
        method.setAccessible(true);
        return (T) method.invoke(target, arguments);
      }
      throw new NoSuchMethodException(name);
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  private static boolean accepts(Class<?>[] types, Object[] arguments) {
    if (types.length != arguments.length) return false;
    for (int index = 0; index < types.length; index++)
      if (arguments[index] != null && !types[index].isInstance(arguments[index])) return false;
    return true;
  }
}
