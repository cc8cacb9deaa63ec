package fleet;

import static fleet.Reflection.call;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Writes the events that src/runners/adapters/reporter.ts describes, in a file for each module. */
final class Records {
  /** The folder of these classes, which lies in the folder for records. */
  static final Path HOME =
      Paths.get(URI.create(Records.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  private static final int MAX_FRAMES = 4;
  private static final int MAX_CAUSES = 3;

  private final String run;
  private final File file;
  private final List<String> sourceRoots =
      Arrays.asList(System.getProperty("fleet.sources", "").split(File.pathSeparator));
  private final Map<String, List<String>> errorsOf = new HashMap<>();
  private boolean hasBegun;

  private Records(String run, String part) {
    this.run = run;
    this.file = HOME.resolveSibling("maven-" + run + part + ".jsonl").toFile();
  }

  /** Null in a build that a test started. */
  static Records ofNewBuild() {
    boolean isNested = System.getenv().getOrDefault("FLEET_RESULTS", "").isEmpty();
    return isNested ? null : new Records(UUID.randomUUID().toString(), "");
  }

  static Records ofTestRun() {
    return new Records(System.getProperty("fleet.run"), System.getProperty("fleet.module"));
  }

  /** The system properties from which a test's JVM makes its own records. */
  Map<String, String> propertiesFor(Object project, List<String> sourceRoots) {
    Map<String, String> properties = new HashMap<>();
    properties.put("fleet.run", run);
    properties.put("fleet.module", partFor(project));
    properties.put("fleet.sources", String.join(File.pathSeparator, sourceRoots));
    return properties;
  }

  private static String partFor(Object project) {
    return "-" + call(project, "getGroupId") + "-" + call(project, "getArtifactId");
  }

  /** Whether a test of the module has failed, or has started and not ended. */
  boolean hasFailureIn(Object project) throws IOException {
    Path events = new Records(run, partFor(project)).file.toPath();
    Map<String, Boolean> bad = new HashMap<>();
    if (Files.exists(events))
      for (String line : Files.readAllLines(events)) {
        String[] halves = line.split(",\"status\":\"", 2);
        if (halves.length < 2 || halves[1].startsWith("failed")) return true;
        bad.put(halves[0], halves[1].startsWith("unfinished"));
      }
    return bad.containsValue(true);
  }

  synchronized void begin() {
    if (!hasBegun) write("type", "begin", "step", System.getenv().getOrDefault("FLEET_STEP", ""), "runner", "maven");
    hasBegun = true;
  }

  void end() {
    write("type", "end");
  }

  void result(String kind, String source, String name, String status, String message) {
    write("type", "result", "kind", kind, "file", source, "name", name, "status", status, "message", message);
  }

  synchronized void test(String kind, String owner, String name, String status, Throwable error) {
    String source = sourceOf(owner, sourceRoots);
    if (error == null) {
      errorsOf.remove(name);
      result(kind, source, name, status, null);
      return;
    }
    // JUnit 4 tells of each further error, as in a teardown. JUnit 5 adds it to the first as suppressed.
    List<String> errors = errorsOf.computeIfAbsent(name, key -> new ArrayList<>());
    errors.add(describe(error));
    for (Throwable further : error.getSuppressed()) errors.add(describe(further));
    String message = String.join("\n", errors);
    write("type", "result", "kind", kind, "file", source, "name", name, "status", status, "message", message,
        "errors", errors.size());
  }

  static String sourceOf(String className, List<String> roots) {
    for (String root : roots)
      for (String extension : new String[] {".java", ".kt", ".groovy", ".scala"}) {
        File source = new File(root, className.split("[$]")[0].replace('.', '/') + extension);
        if (source.isFile()) return source.getPath();
      }
    return null;
  }

  private static String describe(Throwable error) {
    StringBuilder text = new StringBuilder();
    for (int depth = 0; error != null && depth <= MAX_CAUSES; depth++, error = error.getCause()) {
      text.append(depth == 0 ? "" : "\nCaused by: ").append(error);
      Arrays.stream(error.getStackTrace())
          .filter(Records::isInProject)
          .limit(MAX_FRAMES)
          .forEach(frame -> text.append("\n\tat ").append(frame));
    }
    return text.toString();
  }

  /** The project's classes lie in folders, and those of libraries in archives. */
  private static boolean isInProject(StackTraceElement frame) {
    Object found = Records.class.getResource("/" + frame.getClassName().replace('.', '/') + ".class");
    return found != null && found.toString().startsWith("file:");
  }

  private void write(Object... fields) {
    StringBuilder line = new StringBuilder("{\"run\":" + quote(run));
    for (int index = 0; index < fields.length; index += 2)
      if (fields[index + 1] != null)
        line.append(',').append(json(fields[index])).append(':').append(json(fields[index + 1]));
    try (OutputStream events = new FileOutputStream(file, true)) {
      events.write((line + "}\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static String json(Object value) {
    return value instanceof String ? quote((String) value) : value.toString();
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char letter : text.toCharArray())
      quoted.append(letter < ' ' || letter == '"' || letter == '\\' ? String.format("\\u%04x", (int) letter) : letter);
    return quoted.append('"').toString();
  }
}
