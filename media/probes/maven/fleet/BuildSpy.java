package fleet;

import static fleet.Reflection.call;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.eventspy.EventSpy;

/** A Maven extension. It keeps the build going after a failure, has it compile afresh, and sets up each test run. */
public class BuildSpy implements EventSpy {
  private static final Pattern COMPILER_ERROR =
      Pattern.compile("^(.+\\.\\w+):\\[\\d+(?:,\\d+)?\\] .*(?:\\R .*)*", Pattern.MULTILINE);

  private static final Pattern OUTWARD = Pattern.compile("install|deploy|release|publish");

  private final Records records = Records.ofNewBuild();
  private Object request;
  private String failureBehavior;

  public void init(Context context) {}

  public void close() {}

  public void onEvent(Object event) throws IOException {
    if (records == null) return;
    String type = event.getClass().getSimpleName();
    if (type.endsWith("MavenExecutionRequest")) {
      request = event;
      failureBehavior = call(request, "getReactorFailureBehavior");
      // Unlike --fail-at-end, this also builds the modules that depend on one whose tests failed.
      boolean publishes = OUTWARD.matcher(call(request, "getGoals").toString()).find();
      if (!publishes) call(request, "setReactorFailureBehavior", "FAIL_NEVER");
    } else if (type.endsWith("MavenExecutionResult")) {
      // Maven reads it once more, to choose its exit status.
      call(request, "setReactorFailureBehavior", failureBehavior);
      records.end();
    } else if (type.endsWith("ExecutionEvent")) onExecution(call(event, "getType").toString(), event);
  }

  private void onExecution(String type, Object event) throws IOException {
    if (!type.startsWith("Mojo")) return;
    Object project = call(event, "getProject");
    Object mojo = call(event, "getMojoExecution");
    String goal = call(mojo, "getArtifactId") + ":" + call(mojo, "getGoal");
    if (type.equals("MojoFailed")) recordFailure(project, goal, call(event, "getException"));
    if (!type.equals("MojoStarted")) return;
    if (call(mojo, "getLifecyclePhase") != null) removeOldClasses(project);
    boolean runsTests =
        goal.equals("maven-surefire-plugin:test") || goal.equals("maven-failsafe-plugin:integration-test");
    // Run on its own, Surefire tests whatever classes an earlier build left.
    if (runsTests && Files.exists(rebuiltMark(project)))
      new TestRun(project, call(mojo, "getConfiguration"), records).prepare();
  }

  /** Maven goes by modification times, and misses a file that was replaced by one with an older time. */
  private static void removeOldClasses(Object project) throws IOException {
    if (Files.exists(rebuiltMark(project))) return;
    Files.createFile(rebuiltMark(project));
    Object build = call(project, "getBuild");
    Path target = Paths.get(Reflection.<String>call(build, "getDirectory"));
    List<String> roots = Files.readAllLines(Records.HOME.resolve("roots"));
    for (String getter : new String[] {"getOutputDirectory", "getTestOutputDirectory"}) {
      Path classes = Paths.get(Reflection.<String>call(build, getter));
      if (!Files.isDirectory(classes) || roots.stream().noneMatch(classes.toRealPath()::startsWith)) continue;
      try (Stream<Path> files = Files.walk(classes)) {
        files
            .filter(file -> classes.startsWith(target) || file.toString().endsWith(".class"))
            .sorted(Comparator.reverseOrder())
            .forEach(file -> file.toFile().delete());
      }
    }
  }

  /** A file, since one command may start Maven several times. */
  private static Path rebuiltMark(Object project) {
    File pom = call(project, "getFile");
    return Records.HOME.resolve(call(project, "getArtifactId") + "-" + String.valueOf(pom).hashCode() + ".rebuilt");
  }

  private void recordFailure(Object project, String goal, Throwable failure) throws IOException {
    Throwable error = failure.getCause() == null ? failure : failure.getCause();
    Map<String, String> errors = new LinkedHashMap<>();
    if (error.getClass().getSimpleName().equals("CompilationFailureException")) {
      records.begin();
      for (Matcher found = COMPILER_ERROR.matcher(call(error, "getLongMessage")); found.find(); )
        errors.merge(found.group(1), found.group(), (first, next) -> first + "\n" + next);
    }
    errors.forEach((file, message) -> records.result("file", file, "", "failed", message));
    boolean isExplained =
        !errors.isEmpty() || (goal.matches("maven-(surefire|failsafe)-plugin:.*") && records.hasFailureIn(project));
    if (!isExplained) records.result("file", call(project, "getFile").toString(), goal, "failed", error.toString());
  }
}
