package fleet;

import static fleet.Reflection.call;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Records the results of JUnit 4, which tells of a pass only by ending a test without other news. */
public class JUnit4Listener extends RunListener {
  private final Records records = Records.ofTestRun();
  private final Set<Description> unharmed = ConcurrentHashMap.newKeySet();

  public void testStarted(Description test) {
    unharmed.add(test);
    record(test, "unfinished", null);
  }

  public void testFinished(Description test) {
    if (unharmed.remove(test)) record(test, "passed", null);
  }

  public void testFailure(Failure failure) {
    Description test = call(failure, "getDescription");
    unharmed.remove(test);
    record(test, "failed", call(failure, "getException"));
  }

  public void testAssumptionFailure(Failure failure) {
    testIgnored(call(failure, "getDescription"));
  }

  public void testIgnored(Description test) {
    unharmed.remove(test);
    List<Description> inside = call(test, "getChildren");
    if (inside.isEmpty()) record(test, "skipped", null);
    inside.forEach(this::testIgnored);
  }

  private void record(Description test, String status, Throwable error) {
    String owner = call(test, "getClassName");
    String method = call(test, "getMethodName");
    boolean isOutsideTests = status.equals("failed") && (method == null || method.equals("initializationError"));
    String name = method == null || isOutsideTests ? owner : owner + " > " + method;
    records.test(isOutsideTests ? "file" : "test", owner, name, status, error);
  }
}
