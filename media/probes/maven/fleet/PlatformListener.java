package fleet;

import static fleet.Reflection.call;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Records the results of JUnit 5, and of any other engine on its platform. */
public class PlatformListener implements TestExecutionListener {
  private static final AtomicInteger RUNNING = new AtomicInteger();
  private final Records records = Records.ofTestRun();
  /** Null in a launcher that a test started. */
  private TestPlan plan;

  public void testPlanExecutionStarted(TestPlan started) {
    plan = RUNNING.getAndIncrement() == 0 ? started : null;
  }

  public void testPlanExecutionFinished(TestPlan finished) {
    RUNNING.decrementAndGet();
  }

  public void executionStarted(TestIdentifier node) {
    if (isTest(node)) record("test", node, "unfinished", null);
  }

  public void executionSkipped(TestIdentifier node, String reason) {
    if (plan == null) return;
    Set<TestIdentifier> inside = call(plan, "getDescendants", node);
    if (inside.isEmpty()) record("test", node, "skipped", null);
    for (TestIdentifier inner : inside) if (isTest(inner)) record("test", inner, "skipped", null);
  }

  public void executionFinished(TestIdentifier node, TestExecutionResult result) {
    String status = Reflection.<Enum<?>>call(result, "getStatus").name();
    Optional<Throwable> error = call(result, "getThrowable");
    if (status.equals("FAILED")) record(isTest(node) ? "test" : "file", node, "failed", error.orElse(null));
    else if (status.equals("ABORTED")) executionSkipped(node, null);
    else if (isTest(node)) record("test", node, "passed", null);
  }

  private static boolean isTest(TestIdentifier node) {
    return call(node, "isTest");
  }

  /** An id is as in `[engine:junit-jupiter]/[class:shop.CartTest]/[method:total()]`. Display names may vary. */
  private void record(String kind, TestIdentifier node, String status, Throwable error) {
    if (plan == null) return;
    String owner = "";
    List<String> parts = new ArrayList<>();
    for (String segment : Reflection.<String>call(node, "getUniqueId").split("/")) {
      String type = segment.substring(1, segment.indexOf(':'));
      String value = unescape(segment.substring(type.length() + 2, segment.length() - 1));
      if (type.matches("class|runner|spec")) owner = value;
      if (!type.equals("engine")) parts.add(value.replace("()", "").replace("(" + owner + ")", ""));
    }
    records.test(kind, owner, parts.isEmpty() ? "JUnit" : String.join(" > ", parts), status, error);
  }

  private static String unescape(String value) {
    for (char special : "[]:/+%".toCharArray())
      value = value.replace(String.format("%%%02X", (int) special), "" + special);
    return value;
  }
}
