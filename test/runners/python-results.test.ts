import { describe, expect, test } from 'vitest';
import { named, statuses } from './in-place';
import { observeIn } from './observing';
import { tinyProject } from './tiny-projects';

const pytest = await tinyProject('pytest');
const withPlugins = await tinyProject('pytest', 'pytestPlugins');
const unittest = await tinyProject('unittest');
const django = await tinyProject('django');

describe.skipIf(!pytest)('pytest', () => {
  test('goes on despite -x, and takes nothing from printed text or from a runner that a test starts', async () => {
    const files = {
      Makefile: `test:\n\tPYTHONPATH=src ${pytest.command} -x -s\n`,
      'src/cart.py': 'PRICE = 5\n',
      'inner.py': 'def test_inner(): pass\n',
      'test_absent.py': 'import pytest\npytest.importorskip("absent")\n',
      'test_cart.py': `import subprocess, sys, unittest, pytest, cart
@pytest.fixture
def untidy():
    yield
    raise OSError("left open")
def test_teardown(untidy): print("test_cart.py::test_ghost PASSED")
@pytest.mark.parametrize("text", ["a::b", "c"])
def test_each(text): assert text == "c"
@pytest.mark.xfail
def test_known(): assert False
def test_twice(untidy): assert False
def test_starts(): subprocess.run([sys.executable, "-m", "pytest", "inner.py"], check=True)
class Old(unittest.TestCase):
    def test_style(self): pass
`,
    };
    const ran = await observeIn(files, 'make test');
    expect(statuses(ran), ran.output).toEqual({
      '(all tests)': 'skipped',
      test_teardown: 'failed',
      'test_each[a::b]': 'failed',
      'test_each[c]': 'passed',
      test_known: 'skipped',
      test_twice: 'failed',
      test_starts: 'passed',
      'Old > test_style': 'passed',
    });
    expect(named(ran, 'test_teardown').message).toMatch(/^OSError: left open\n.*test_cart\.py:5/);
    expect(named(ran, 'test_twice')).toMatchObject({ errors: 2, message: expect.stringContaining('left open') });
    expect(ran.runners).toEqual(['pytest']);
  });

  test.each([
    ['conftest.py', 'import absent', /ModuleNotFoundError/],
    ['test_cart.py', 'import os; os._exit(0)', /did not run to its end/],
  ])('blames %s for ending the run as it is imported', async (file, code, message) => {
    const { results } = await observeIn({ [file]: code }, pytest.command);
    expect(results).toContainEqual({
      kind: 'file',
      file,
      name: file,
      status: 'failed',
      message: expect.stringMatching(message),
    });
  });
});

describe.skipIf(!withPlugins)('pytest with plugins', () => {
  test('reports from xdist workers, narrowed, with reruns and subtests', async () => {
    const files = {
      'test_other.py': 'import absent\n',
      'test_cart.py': `import os
def test_lucky():
    if not os.path.exists("ran"): open("ran", "w").close(); assert False
def test_parts(subtests):
    for n in (1, 2):
        with subtests.test(n=n): assert n == 1
def test_own(subtests):
    with subtests.test(): assert False
    assert False
def test_dies(): os._exit(0)
def test_last(): pass
`,
    };
    const only = [{ file: 'test_cart.py' }];
    const ran = await observeIn(files, `${withPlugins.command} -n1 -x --reruns=1`, only);
    expect(statuses(ran), ran.output).toEqual({
      test_lucky: 'failed',
      test_parts: 'failed',
      'test_parts > (n=1)': 'passed',
      'test_parts > (n=2)': 'failed',
      test_own: 'failed',
      'test_own > (subtest)': 'failed',
      test_dies: 'unfinished',
      test_last: 'passed',
    });
    expect(statuses(ran, 'file')).toEqual({});
    expect(named(ran, 'test_own').errors).toBeGreaterThan(named(ran, 'test_parts').errors ?? 1);
  });

  test('runs only the set of parameters that is named', async () => {
    const files = { 'test_a.py': 'import pytest\n@pytest.mark.parametrize("n", [1, 12])\ndef test_a(n): pass\n' };
    const ran = await observeIn(files, withPlugins.command, [{ file: 'test_a.py', name: 'test_a[1]' }]);
    expect(statuses(ran)).toEqual({ 'test_a[1]': 'passed' });
  });

  test('does not hold a few tests to the coverage of the whole suite', async () => {
    const files = withPlugins.files({ cart: { a: 'pass', b: 'total(1, 2)' } });
    const only = [{ file: 'test_cart.py', name: 'test_a' }];
    const ran = await observeIn(files, `${withPlugins.command} --cov=cart --cov-fail-under=100`, only);
    expect([ran.exitCode, statuses(ran)]).toEqual([0, { test_a: 'passed' }]);
  });
});

describe.skipIf(!unittest)('unittest', () => {
  test('reports a file that is run as a script, with its subtests and fixtures, despite failfast', async () => {
    const files = {
      'test_cart.py': `import unittest
class A(unittest.TestCase):
    def test_parts(self):
        for n in (1, 2, 3):
            with self.subTest(n=n): self.assertNotEqual(n, 2)
    @unittest.expectedFailure
    def test_known(self): self.fail()
    def test_starts(self): unittest.TestSuite([C("test_never")]).run(unittest.TestResult())
class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.addClassCleanup(int, "left open"); raise OSError("no database")
    def test_never(self): pass
class C(B):
    @classmethod
    def setUpClass(cls): raise unittest.SkipTest("later")
unittest.main(failfast=True)
`,
    };
    const ran = await observeIn(files, `${unittest.program} test_cart.py`);
    expect(statuses(ran), ran.output).toEqual({
      'A > test_known': 'skipped',
      'A > test_parts': 'failed',
      'A > test_parts > (n=1)': 'passed',
      'A > test_parts > (n=2)': 'failed',
      'A > test_parts > (n=3)': 'passed',
      'A > test_starts': 'passed',
      'C > test_never': 'skipped',
    });
    expect(named(ran, 'setUpClass (__main__.B)')).toMatchObject({
      kind: 'file',
      file: 'test_cart.py',
      status: 'failed',
      errors: 2,
    });
  });

  test('goes on after a named module that does not compile', async () => {
    const files = { ...unittest.files({ cart: { a: 'pass' } }), 'more/test_till.py': 'def (' };
    const ran = await observeIn(files, `${unittest.command} more.test_till test_cart`);
    expect(statuses(ran)).toEqual({ 'CartTest > test_a': 'passed' });
    expect(statuses(ran, 'file')).toEqual({ 'more/test_till.py': 'failed' });
    const narrowed = await observeIn(files, `${unittest.command} more.test_till test_cart`, [{ file: 'test_cart.py' }]);
    expect([narrowed.exitCode, statuses(narrowed, 'file')]).toEqual([0, { 'more/test_till.py': 'skipped' }]);
  });

  test.each(['sys.exit(0)', 'os._exit(0)', 'raise SystemExit', 'exit()'])(
    'says where %s ended a script',
    async (exit) => {
      const files = { ...unittest.files({}, exit), 'check.py': 'import cart\nassert cart.total(1, 2) == 2\n' };
      const [step] = (await observeIn(files, `${unittest.program} check.py`)).results;
      expect(step.endedBy).toEqual([
        { file: 'cart.py', line: 5 },
        { file: 'check.py', line: 2 },
      ]);
    },
  );

  test.each(['try: sys.exit(0)\nexcept SystemExit: pass', 'sys.exit(2)'])('does not blame %j', async (exit) => {
    const files = { 'check.py': `import sys\n${exit}\n` };
    const command = `${unittest.program} check.py`;
    const { results } = await observeIn(files, command);
    expect(results.map(({ name, endedBy }) => [name, endedBy])).toEqual([[command, undefined]]);
  });
});

test.for([
  ['unittest', unittest],
  ['pytest', pytest],
] as const)('under %s, a TestCase whose body never runs has not passed', async ([, project], { skip }) => {
  if (!project) skip();
  const files = {
    'test_cart.py': `import unittest
class Plain(unittest.TestCase):
    async def test_async(self): self.fail()
    def test_plain(self): pass
class Awaiting(unittest.IsolatedAsyncioTestCase):
    async def test_async(self): pass
    def test_wrapped(self): return self.test_async()
`,
  };
  const ran = await observeIn(files, project.command);
  expect(statuses(ran), ran.output).toEqual({
    'Plain > test_async': 'skipped',
    'Plain > test_plain': 'passed',
    'Awaiting > test_async': 'passed',
    'Awaiting > test_wrapped': 'skipped',
  });
});

test.skipIf(!django)('Django reports from its parallel workers, narrowed and despite --failfast', async () => {
  const files = django.files({ cart: { a: 'self.fail("no")', b: 'pass' }, till: { a: 'pass', b: 'pass' } });
  const only = [{ file: 'test_cart.py' }, { name: 'TillTest > test_b' }];
  const ran = await observeIn(files, `${django.command} --parallel 2 --failfast`, only);
  expect(statuses(ran), ran.output).toEqual({
    'CartTest > test_a': 'failed',
    'CartTest > test_b': 'passed',
    'TillTest > test_b': 'passed',
  });
});
