package fleet;

import static fleet.Reflection.call;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds Fleet's listeners and selection to the configuration of one Surefire or Failsafe run. */
final class TestRun {
  private final Object project;
  private final Object configuration;
  private final Records records;
  private final List<String> sourceRoots;
  /** A file and a name on each line, with a tab between them. Null when all tests are to run. */
  private final List<String> only;

  TestRun(Object project, Object configuration, Records records) throws IOException {
    this.project = project;
    this.records = records;
    Path asked = Records.HOME.resolve("only");
    this.only = Files.exists(asked) ? Files.readAllLines(asked) : null;
    this.configuration = configuration;
    this.sourceRoots = call(project, "getTestCompileSourceRoots");
  }

  void prepare() throws IOException {
    set(child(configuration, "skipAfterFailureCount"), "0");
    set(child(child(configuration, "environmentVariables"), "FLEET_RESULTS"), "");
    if (only != null) narrow();
    // Without JUnit there is no listener, and the build is judged by its exit status.
    boolean usesPlatform = dependsOn("junit-platform-commons");
    if (!usesPlatform && (!dependsOn("junit") || dependsOn("testng"))) return;
    records.begin();
    Object properties = child(configuration, "systemPropertyVariables");
    records.propertiesFor(project, sourceRoots).forEach((name, value) -> set(child(properties, name), value));
    set(addChild(listOf("additionalClasspathElements"), "item"), Records.HOME.toString());
    // TestNG takes its own kind of listener under the same name.
    if (!dependsOn("testng")) addJUnit4Listener();
  }

  /** Excludes the other classes. Naming the wanted ones would override the project's includes and excludes. */
  private void narrow() throws IOException {
    List<String> classes = compiledClasses();
    List<String> unwanted = classes.stream().filter(name -> !isWanted(name)).collect(Collectors.toList());
    set(child(configuration, "failIfNoTests"), "false");
    if (unwanted.size() == classes.size()) set(child(configuration, "skipTests"), "true");
    Object excludes = listOf("excludes");
    // Surefire's default, which any other exclude replaces.
    if (children(excludes).length == 0) set(addChild(excludes, "item"), "**/*$*");
    for (String name : unwanted) set(addChild(excludes, "item"), "%regex[" + name + "([$].*)?[.]class]");
  }

  private List<String> compiledClasses() throws IOException {
    Path folder = Paths.get(Reflection.<String>call(call(project, "getBuild"), "getTestOutputDirectory"));
    if (!Files.isDirectory(folder)) return Collections.emptyList();
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .map(file -> folder.relativize(file).toString().replace(File.separatorChar, '.'))
          .filter(name -> name.endsWith(".class") && !name.contains("$"))
          .map(name -> name.substring(0, name.length() - ".class".length()))
          .collect(Collectors.toList());
    }
  }

  private boolean isWanted(String owner) {
    String source = Records.sourceOf(owner, sourceRoots);
    for (String line : only) {
      String[] asked = line.split("\t", 2);
      String file = asked[0];
      String name = asked[1];
      // A class that has no file of its own name may lie in any of the module's files.
      boolean isInFile = source == null ? sourceRoots.stream().anyMatch(file::startsWith) : file.equals(source);
      if (name.isEmpty() ? isInFile : name.split(" > |\\$")[0].equals(owner)) return true;
    }
    return false;
  }

  private void addJUnit4Listener() {
    Object properties = child(configuration, "properties");
    Object listeners = call(properties, "getChild", "listener");
    for (Object property : children(properties)) {
      Object name = call(property, "getChild", "name");
      if (name != null && "listener".equals(call(name, "getValue"))) listeners = child(property, "value");
    }
    if (listeners == null) set(child(properties, "listener"), "fleet.JUnit4Listener");
    else set(listeners, call(listeners, "getValue") + ",fleet.JUnit4Listener");
  }

  private boolean dependsOn(String artifactId) {
    Collection<Object> artifacts = call(project, "getArtifacts");
    return artifacts.stream().anyMatch(artifact -> artifactId.equals(call(artifact, "getArtifactId")));
  }

  /** A list is child elements, or else one text with commas, which by default comes from a property. */
  private Object listOf(String parameter) {
    Object list = child(configuration, parameter);
    String text = call(list, "getValue");
    if (text == null) return list;
    if (text.matches("[$][{].*[}]")) {
      String name = text.substring(2, text.length() - 1);
      text = System.getProperty(name, Reflection.<Properties>call(project, "getProperties").getProperty(name, ""));
    }
    set(list, null);
    if (children(list).length == 0 && !text.isEmpty())
      for (String item : text.split(",")) set(addChild(list, "item"), item.trim());
    return list;
  }

  private static Object[] children(Object parent) {
    return call(parent, "getChildren");
  }

  private static Object child(Object parent, String name) {
    Object found = call(parent, "getChild", name);
    return found != null ? found : addChild(parent, name);
  }

  private static Object addChild(Object parent, String name) {
    try {
      Object added = parent.getClass().getConstructor(String.class).newInstance(name);
      call(parent, "addChild", added);
      return added;
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  private static void set(Object element, String value) {
    call(element, "setValue", value);
  }
}
