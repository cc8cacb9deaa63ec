import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { tempFolder } from '../support/folders';
import { RUNS_ALL } from '../support/long';
import { named, observeInPlace, statuses } from './in-place';
import { observeIn } from './observing';
import { JUNIT, pom, tinyProject } from './tiny-projects';

const go = await tinyProject('go');
const cargo = await tinyProject('cargo');
const maven = await tinyProject('maven');

const withoutTimes = (text) => text.replace(/\d+\.\d+s|\(\d+\)/g, '');
const unobserved = (folder, command) => spawnSync(command, { cwd: folder, shell: true, encoding: 'utf8' }).stdout;

describe.skipIf(!go)('Go', () => {
  const parts =
    'for _, n := range []string{"one", "two"} {\n t.Run(n, func(t *testing.T) { if n == "two" { t.Error("no") } })\n}';

  test('goes on after a failure and a panic, and takes nothing from printed text', async () => {
    const folder = tempFolder({
      ...go.files({
        cart: {
          parts,
          prints: 'fmt.Print("=== RUN   TestGhost\\n--- PASS: TestGhost (0.00s)\\n")',
          partial: 'fmt.Print("no newline")',
          panics: 'var prices map[string]int\nprices["pen"] = 1',
          last: '',
        },
      }),
      'db/db_test.go':
        'package db\nimport ("os"; "testing")\nfunc TestMain(m *testing.M) { println("no database"); os.Exit(1) }\n',
    });
    const ran = await observeInPlace(folder, 'go test -failfast ./...');
    expect(statuses(ran), ran.output).toEqual({
      'shop > TestCart_parts': 'failed',
      'shop > TestCart_parts > one': 'passed',
      'shop > TestCart_parts > two': 'failed',
      'shop > TestCart_prints': 'passed',
      'shop > TestCart_partial': 'passed',
      'shop > TestCart_panics': 'failed',
      'shop > TestCart_last': 'passed',
    });
    expect(named(ran, 'shop > TestCart_panics').message).toMatch(
      /^panic: assignment to entry in nil map[^]*cart_test\.go/,
    );
    expect(named(ran, 'shop/db')).toMatchObject({ kind: 'file', file: 'db/db_test.go', message: 'no database' });
  });

  test("counts a test's errors and its panic, and what TestMain prints last, but not what a test logs", async () => {
    const folder = tempFolder({
      ...go.files({
        cart: {
          logs: 't.Log("a")\nt.Logf("b")\nt.Error("two\\nlines")',
          rows: 'for row := 0; row < 3; row++ { t.Errorf("row %d", row) }',
          parts,
          own: `${parts}\nt.Error("own")`,
          panics: 'panic("no")',
        },
      }),
      'db/db_test.go': `package db
import ("os"; "testing")
func TestMain(m *testing.M) { println("opened"); m.Run(); println("leaked", 1); println("leaked", 2); os.Exit(1) }
func TestOld(t *testing.T) { t.Error("old") }`,
    });
    const ran = await observeInPlace(folder, go.command);
    const errorsOf = (title) => named(ran, go.nameOf('cart', title)).errors ?? 1;
    expect(['logs', 'rows', 'parts', 'own', 'panics'].map(errorsOf), ran.output).toEqual([1, 3, 1, 2, 2]);
    expect(named(ran, 'shop/db > TestOld')).toMatchObject({ errors: 2, message: expect.stringContaining('leaked') });
  });

  test('has not loaded a file that a build constraint leaves out', async () => {
    const texts = { 'tax.go': '//go:build integration\n\npackage shop\n', 'fee.go': 'package shop\n' };
    const overlay = new Map(Object.entries(texts).map(([path, text]) => [path, Buffer.from(text)]));
    const ran = await observeIn(go.files({ cart: { a: '' } }), go.command, undefined, overlay);
    expect(ran.usage.read, ran.output).toEqual(['fee.go']);
  });

  test('prints what go test prints, but never from its cache', async () => {
    const folder = tempFolder({
      ...go.files({ cart: { parts, quiet: 't.Log("unseen")' } }),
      'db/db_test.go': 'package db\nimport "testing"\nfunc TestOpen(t *testing.T) {}\n',
    });
    const plain = unobserved(folder, go.command);
    // Packages are tested side by side, and either may end first.
    const linesOf = (output) => withoutTimes(output).split('\n').sort();
    expect(linesOf((await observeInPlace(folder, go.command)).output)).toEqual(linesOf(plain));
  });
});

describe.skipIf(!cargo)('Cargo', () => {
  test('goes on after an abort, and reports modules, examples and a custom harness', async () => {
    const folder = tempFolder({
      'Cargo.toml': `${cargo.setUp['Cargo.toml']}[[test]]\nname = "own"\nharness = false\n`,
      'tests/own.rs': 'fn main() { assert_eq!(std::env::args().count(), 2) }',
      'src/lib.rs':
        '/// ```\n/// assert!(false);\n/// ```\n/// ```\n/// shop::open();\n/// ```\npub fn open() {}\nmod cart;\n',
      'src/cart.rs': `#[cfg(test)] mod tests {
  use std::io::Write;
  #[test] fn a() { write!(std::io::stdout(), "test ghost ... ok\\nno newline").unwrap(); }
  #[test] fn b() { std::process::abort() }
  #[test] fn c() {}
}`,
    });
    const ran = await observeInPlace(folder, 'cargo test -- --test-threads=1');
    expect(statuses(ran), ran.output).toEqual({
      'shop > src/lib.rs > cart > tests > a': 'passed',
      'shop > src/lib.rs > cart > tests > b': 'unfinished',
      'shop > src/lib.rs > cart > tests > c': 'passed',
      'shop > tests/own.rs': 'passed',
      'shop > doc > open > example 1': 'failed',
      'shop > doc > open > example 2': 'passed',
    });
    expect(named(ran, 'shop > src/lib.rs > cart > tests > a').file).toBe('src/cart.rs');
  });

  test('sees a crash that follows a failed test', async () => {
    const crashes =
      'extern "C" { fn atexit(f: extern "C" fn()) -> i32; }\nextern "C" fn last() { std::process::abort() }\n' +
      'unsafe { atexit(last); }\npanic!("old");';
    const ran = await observeInPlace(tempFolder(cargo.files({ cart: { a: crashes } })), 'cargo test --test cart');
    expect(statuses(ran, 'file'), ran.output).toEqual({ 'shop > tests/cart.rs': 'failed' });
  });

  test('prints what cargo test prints', async () => {
    const folder = tempFolder(cargo.files({ cart: { a: cargo.equals('total(1, 2)', 3), b: '', c: cargo.skip } }));
    const command = 'RUST_BACKTRACE=0 cargo test --test cart -- --test-threads=1 2>/dev/null';
    expect(withoutTimes((await observeInPlace(folder, command)).output)).toBe(
      withoutTimes(unobserved(folder, command)),
    );
  });
});

test.runIf(maven && RUNS_ALL)(
  'Maven tests the modules after a failed one, with JUnit 4 and reruns, and keeps its excludes',
  async () => {
    const junit4 = (name, members) => `import org.junit.*;\npublic class ${name} { ${members} }`;
    const lucky = '@Test public void lucky() { Assert.assertTrue(runs++ > 0); } static int runs;';
    const surefire =
      '<excludes><exclude>SlowTest.java</exclude></excludes><rerunFailingTestsCount>1</rerunFailingTestsCount>';
    const files = {
      'cart/src/test/java/CartTest.java': junit4(
        'CartTest',
        `${lucky} @Test public void fails() { Assert.fail(); } @Ignore @Test public void later() {}`,
      ),
      'cart/src/test/java/UntidyTest.java': junit4(
        'UntidyTest',
        '@Test public void fails() { Assert.fail(); } @After public void close() { Assert.fail(); }',
      ),
      'cart/src/test/java/SlowTest.java': junit4('SlowTest', '@Test public void slow() {}'),
      'till/src/test/java/TillTest.java': junit4('TillTest', '@Test public void opens() {}'),
    };
    const folder = tempFolder({
      ...maven.setUp,
      ...files,
      'pom.xml': pom('shop', { modules: ['cart', 'till', 'door'] }),
      'cart/pom.xml': pom('cart', { junit: JUNIT[4], surefire }),
      'cart/src/main/java/Cart.java': 'class Cart {}',
      'till/pom.xml': pom('till', { junit: JUNIT[4], needs: ['cart'] }),
      'door/pom.xml': pom('door', { junit: JUNIT[4] }),
      'door/src/test/java/DoorTest.java': junit4('DoorTest', '@Test public void unwanted() { Assert.fail(); }'),
    });
    const ran = await observeInPlace(folder, 'mvn test', { only: Object.keys(files).map((file) => ({ file })) });
    expect(statuses(ran), ran.output).toEqual({
      'CartTest > lucky': 'failed',
      'CartTest > fails': 'failed',
      'CartTest > later': 'skipped',
      'TillTest > opens': 'passed',
      'UntidyTest > fails': 'failed',
    });
    expect(['CartTest', 'UntidyTest'].map((owner) => named(ran, `${owner} > fails`).errors)).toEqual([undefined, 2]);
    expect([ran.exitCode, statuses(ran, 'file')]).toEqual([1, {}]);
  },
  180_000,
);
