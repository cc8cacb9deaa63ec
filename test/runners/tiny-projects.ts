import { readdirSync } from 'node:fs';
import { quoteArgument } from '../../src/project/commands/shell';
import { MAVEN_REPOSITORY, toolchain } from './toolchains';

const indented = (text, spaces) => text.replace(/^/gm, ' '.repeat(spaces));
const each = (tests, write) =>
  Object.entries(tests)
    .map(([title, body]) => write(title, body))
    .join('\n');
const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

const python = {
  sourceFile: 'cart.py',
  source: (body) => `import os, sys, time, unittest\n\n\ndef total(price, count):\n${indented(body, 4)}\n`,
  returning: (value) => `return ${value}`,
  exit: 'os._exit(0)',
  hang: 'time.sleep(600)',
};

const unittest = {
  ...python,
  testFile: (suite) => `test_${suite}.py`,
  tests: (suite, tests) =>
    `import os, sys, time, unittest\nfrom cart import total\n\n\nclass ${capitalized(suite)}Test(unittest.TestCase):\n` +
    each(tests, (title, body) => `    def test_${title}(self):\n${indented(body, 8)}\n`) +
    '\n\nif __name__ == "__main__":\n    unittest.main()\n',
  nameOf: (suite, title) => `${capitalized(suite)}Test > test_${title}`,
  equals: (actual, expected) => `self.assertEqual(${actual}, ${expected})`,
  skip: 'raise unittest.SkipTest("later")',
};

const RUNNERS = {
  pytest: (program) => ({
    ...python,
    command: `${program} -m pytest`,
    testFile: (suite) => `test_${suite}.py`,
    tests: (_, tests) =>
      'import os, sys, time, pytest\nfrom cart import total\n\n\n' +
      each(tests, (title, body) => `def test_${title}():\n${indented(body, 4)}\n\n`),
    nameOf: (_, title) => `test_${title}`,
    equals: (actual, expected) => `assert ${actual} == ${expected}`,
    skip: 'pytest.skip("later")',
  }),
  unittest: (program) => ({ ...unittest, command: `${program} -m unittest` }),
  django: (program) => ({
    ...unittest,
    command: `${program} manage.py test`,
    setUp: {
      'settings.py': 'SECRET_KEY = "test"\n',
      'manage.py': `import os
from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
    execute_from_command_line()
`,
    },
  }),
  go: () => ({
    command: 'go test ./...',
    setUp: { 'go.mod': 'module shop\n\ngo 1.19\n' },
    sourceFile: 'cart.go',
    source: (body) => `package shop\n\n${goImports(body)}func total(price, count int) int {\n${indented(body, 2)}\n}\n`,
    testFile: (suite) => `${suite}_test.go`,
    tests: (suite, tests) => {
      const text = each(
        tests,
        (title, body) => `func Test${capitalized(suite)}_${title}(t *testing.T) {\n${indented(body, 2)}\n}\n`,
      );
      return `package shop\n\n${goImports(text)}${text}`;
    },
    nameOf: (suite, title) => `shop > Test${capitalized(suite)}_${title}`,
    returning: (value) => `return ${value}`,
    equals: (actual, expected) =>
      `if got := ${actual}; got != ${expected} {\n  t.Errorf("%v != %v", got, ${expected})\n}`,
    skip: 't.Skip("later")',
    exit: 'syscall.Exit(0)',
    hang: 'time.Sleep(time.Hour)',
  }),
  cargo: () => ({
    command: 'cargo test',
    setUp: {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      '.gitignore': 'target\n',
    },
    sourceFile: 'src/lib.rs',
    source: (body) => `pub fn total(price: i32, count: i32) -> i32 {\n${indented(body, 4)}\n}\n`,
    testFile: (suite) => `tests/${suite}.rs`,
    tests: (_, tests) =>
      'use shop::total;\n\n' +
      each(tests, (title, body) =>
        withAttributes(
          body,
          /^#\[.*\n?/gm,
          (marks, rest) => `#[test]\n${marks}fn ${title}() {\n${indented(rest, 4)}\n}\n`,
        ),
      ),
    nameOf: (suite, title) => `shop > tests/${suite}.rs > ${title}`,
    returning: (value) => value,
    equals: (actual, expected) => `assert_eq!(${actual}, ${expected});`,
    skip: '#[ignore]\n',
    exit: 'std::process::exit(0);',
    hang: 'std::thread::sleep(std::time::Duration::from_secs(600));',
  }),
  maven: () => ({
    command: 'mvn test',
    setUp: {
      'pom.xml': pom('shop'),
      '.gitignore': 'target\n',
      '.mvn/maven.config': `--offline\n--batch-mode\n-Dmaven.repo.local=${MAVEN_REPOSITORY}\n`,
      '.mvn/jvm.config': QUICK_JVM,
    },
    sourceFile: 'src/main/java/shop/Cart.java',
    source: (body) =>
      `package shop;\n\npublic class Cart {\n  public static int total(int price, int count) throws Exception {\n${indented(body, 4)}\n  }\n}\n`,
    testFile: (suite) => `src/test/java/shop/${capitalized(suite)}Test.java`,
    tests: (suite, tests) =>
      'package shop;\n\nimport static org.junit.jupiter.api.Assertions.*;\nimport static shop.Cart.total;\nimport org.junit.jupiter.api.*;\n\n' +
      `@TestMethodOrder(MethodOrderer.MethodName.class)\nclass ${capitalized(suite)}Test {\n` +
      each(tests, (title, body) => `  @Test\n  void ${title}() throws Exception {\n${indented(body, 4)}\n  }\n`) +
      '}\n',
    nameOf: (suite, title) => `shop.${capitalized(suite)}Test > ${title}`,
    returning: (value) => `return ${value};`,
    equals: (actual, expected) => `assertEquals(${expected}, ${actual});`,
    skip: 'org.junit.jupiter.api.Assumptions.assumeTrue(false);',
    exit: 'System.exit(0);',
    hang: 'Thread.sleep(600_000);',
  }),
};

/** Go refuses an import that is not used. */
const goImports = (code) =>
  ['fmt', 'os', 'syscall', 'testing', 'time']
    .flatMap((name) => (code.includes(`${name}.`) ? `import "${name}"\n\n` : []))
    .join('');

const withAttributes = (body, attribute, write) =>
  write((body.match(attribute) ?? []).join(''), body.replace(attribute, ''));

const QUICK_JVM = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC';
const dependency = (group, artifact, version, scope = 'test') =>
  `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version><scope>${scope}</scope></dependency>`;

export const JUNIT = {
  4: dependency('junit', 'junit', '4.x'),
  5: dependency('org.junit.jupiter', 'junit-jupiter-engine', 'debian'),
};

/** A module's pom.xml. It `needs` sibling modules, or is the parent of `modules`. */
export function pom(name, { junit = JUNIT[5], needs = [], modules = [], surefire = '' } = {}) {
  const plugin = (artifact, configuration = '') => {
    const versions = readdirSync(`${MAVEN_REPOSITORY}/org/apache/maven/plugins/${artifact}`);
    const newest = versions.sort(new Intl.Collator('en', { numeric: true }).compare).at(-1);
    return `<plugin><artifactId>${artifact}</artifactId><version>${newest}</version><configuration>${configuration}</configuration></plugin>`;
  };
  return `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>
  <packaging>${modules.length ? 'pom' : 'jar'}</packaging>
  <modules>${modules.map((module) => `<module>${module}</module>`).join('')}</modules>
  <properties><project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
  <dependencies>${junit}${needs.map((module) => dependency('shop', module, '1', 'compile')).join('')}</dependencies>
  <build><plugins>
    ${plugin('maven-resources-plugin')}
    ${plugin('maven-compiler-plugin', '<source>11</source><target>11</target>')}
    ${plugin('maven-surefire-plugin', `<argLine>${QUICK_JVM}</argLine>${surefire}`)}
  </plugins></build>
</project>
`;
}

/**
 * The makings of a project with one function, `total(price, count)`, for pytest, unittest, django, go, cargo or maven.
 * Undefined where the toolchain cannot be had. `returning`, `equals`, `skip`, `exit` and `hang` are statements in the
 * project's language, and `nameOf(suite, title)` is the name that a test's result has.
 */
export async function tinyProject(runner, toolchainName = runner) {
  const program = await toolchain(toolchainName);
  if (!program) return undefined;
  const parts = RUNNERS[runner](quoteArgument(program));
  return {
    ...parts,
    program: quoteArgument(program),
    /** `suites` is as in `{ cart: { adds: 'statements' } }`. `npm test` and `make test` run the command too. */
    files: (suites, body = parts.returning('price * count')) => ({
      ...parts.setUp,
      'package.json': JSON.stringify({ scripts: { test: parts.command } }),
      Makefile: `.PHONY: test\ntest:\n\t${parts.command}\n`,
      [parts.sourceFile]: parts.source(body),
      ...Object.fromEntries(
        Object.entries(suites).map(([suite, tests]) => [parts.testFile(suite), parts.tests(suite, tests)]),
      ),
    }),
  };
}
