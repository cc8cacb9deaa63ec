import { expect, test } from 'vitest';
import { layTripwires } from '../../src/proof/change/tripwire';

/** `§` marks the frames of the failure, innermost first. Gives the code that the tripwire stands in for. */
async function wired(path, marked, asserts?) {
  const frames = marked.split('\n').flatMap((line, at) => {
    const column = line.indexOf('§') + 1;
    return column
      ? {
          line: at + 1,
          column: /\.(js|rs)$/.test(path) ? column : undefined,
          asserts,
          isInLambda: line.includes('lambda'),
        }
      : [];
  });
  const { text, isWired } = await layTripwires(path, marked.replaceAll('§', ''), [frames]);
  return isWired[0]
    ? text.replace(/throw Object.*?\}\)|__import__.*fail\(\)|func\(\) \{ panic.*?\}\(\)/, 'TRIP')
    : null;
}

const goTest = (body) => `package a\nfunc TestA(t *testing.T) {\n${body}\n}`;

test.for([
  ['a.js', "test('a', () => each((x) => assert.§equal(x, 1)));", '(x) => { TRIP; assert.equal(x, 1) }'],
  ['a.js', "it('a', () => {\r\n  for (const x of all()) expect(x).§toBe(1);\r\n});", '{ TRIP; expect(x).toBe(1); }'],
  ['a.js', "it('a', () => {\n  if (!ready()) return;\n  assert.§ok(x);\n});", '{ TRIP; assert.ok(x); }'],
  ['a.js', "function is(x) {\n  assert.§ok(x);\n}\nit('a', () => each((x) => §is(x)));", '(x) => { TRIP; is(x) }'],
  ['a.js', "const is = (x) => {\n  if (x) assert.§ok(x);\n};\nit('a', () => §is(f()));", '{ TRIP; assert.ok(x); }'],
  [
    'a.py',
    'def same(x):\n    §assert x\ndef test_a():\n    same(1)\n    if f():\n        §same(2)\n',
    'f():\n        TRIP',
  ],
  ['a.js', "it('a', () => {\n  try { f(); } catch (e) { assert.§equal(e.code, 1); }\n});", '{ TRIP; assert.equal'],
  ['a.js', "function is(x) {\n  assert.§ok(x);\n}\nit('a', () => all().§forEach(is));", '{ TRIP; assert.ok(x); }'],
  [
    'a.js',
    "it('a', () => {\n  const all = §f();\n  for (const x of all) assert.ok(x);\n});",
    '{ TRIP; assert.ok(x); }',
  ],
  ['a.js', "it('a', () => {\n  ready && assert.§ok(x);\n});", 'ready && ((() => { TRIP; })(), assert.ok(x));'],
  ['a.js', "it('a', () => a ? assert.§ok(x) : 0);", 'a ? ((() => { TRIP; })(), assert.ok(x)) : 0'],
  ['a.py', 'def test_a():\n    def visit(x):\n        §assert x == 1\n    §each(visit)\n', '        TRIP\n'],
  ['a.py', 'def test_a():\n    §each(lambda x: assert_same(x, 1))\n', 'each(lambda x: TRIP)'],
  ['a.py', 'def test_a():\n    for x in all():\n        §assert x == 1\n', '        TRIP\n'],
  [
    'a.go',
    'package a\nfunc TestA(t *testing.T) {\n\tEach(func(x int) {\n\t\tif x > 0 {\n\t\t\tif x != 1 {\n\t\t\t\t§t.Errorf("no")\n\t\t\t}\n\t\t}\n\t})\n}',
    '{ TRIP; if x != 1 {',
  ],
  ['a.go', goTest('if ok && got != 10 {\n§t.Error()\n}'), 'if ok && func() bool { panic(0) }() && got != 10 {'],
  ['a.js', "it('a', () => {\n  if (ok && got !== 1) assert.§fail();\n});", 'ok && ((() => { TRIP; })(), got !== 1)'],
  ['a.py', 'def test_a():\n    if ok and got != 1:\n        §pytest.fail()\n', 'if ok and TRIP:'],
  ['a.go', goTest('switch Kind() {\ncase "ok":\nif x != 1 {\n§t.Error()\n}\n}'), '{ TRIP; if x != 1 {'],
  [
    'a.rs',
    '#[test]\nfn a() {\n    match f() { Some(x) => §assert!(x), None => {} }\n}',
    '=> { assert!(false); assert!(x) }',
  ],
  [
    'a.go',
    'package a\nfunc TestA(t *testing.T) {\n\tif F() {\n\t\treturn\n\t}\n\t§check(t, 1)\n}',
    '{ TRIP; check(t, 1) }',
  ],
  ['a.rs', '#[test]\nfn a() {\n    each(|x| §assert_eq!(x, 1));\n}', '|x| { assert!(false); assert_eq!(x, 1) }'],
  [
    'A.java',
    'class A {\n  @Test void a() {\n    for (int x : all())\n      §assertEquals(1, x);\n  }\n}',
    '{ if (true) throw new AssertionError(); assertEquals(1, x);; }',
  ],
  ['a.js', "it('a', () => f().then(() => assert.§ok(false, 'rejects'), (e) => assert.ok(e)));", '(e) => { TRIP'],
  ['a.py', 'def same(x):\n    §assert x\ndef test_a():\n    §[same(x) for x in f()]\n', 'same(x):\n    TRIP'],
  ['a.py', 'def test_a():\n    if kind != 1:\n        §assert got == 10\n', 'kind != 1:\n        TRIP'],
  ['a.py', 'def test_a():\n    for x in f():\n        if x != 1:\n            §assert x == 1\n', 'f():\n        TRIP'],
  [
    'a.py',
    'def test_a():\n    try:\n        f()\n    except E as e:\n        §assert e.code is None\n',
    '        TRIP',
  ],
])('an assertion that can be passed by gets one: %s %j', async ([path, marked, expected]) => {
  expect(await wired(path, marked)).toContain(expected);
});

test('an assertion on the line of its condition gets one', async () => {
  expect(await wired('a.py', 'def test_a():\n    §if f(): assert f() == 1\n', true)).toContain('if f(): TRIP');
  const java = 'class A {\n  @Test void a() {\n    §f().ifPresent(x -> assertEquals(1, x));\n  }\n}';
  expect(await wired('A.java', java, true)).toContain('x -> { if (true) throw');
  expect(await wired('a.py', 'def test_a():\n    §[assert_ok(x) for x in f()]\n', true)).toContain('[TRIP for x');
});

test.for([
  ['a.js', "describe('a', () => it('b', () => assert.§equal(f(), 1)));"],
  ['a.js', "it.each([1])('a', (x) => {\n  const y = f(x);\n  expect(y).§toBe(1);\n});"],
  ['a.js', "function is(x) {\n  assert.§ok(x);\n}\nit('a', () => §is(f()));"],
  ['a.js', "const assert = require('assert');\nassert.§equal(f(), 1);"],
  ['a.js', "it('a', () => on('error', () => assert.§fail('never')));"],
  ['a.js', "it('a', () => {\n  try { f(); assert.§fail(); } catch (e) { assert.ok(e.code); }\n});"],
  ['a.js', "it('a', () => {\n  const all = §f();\n  assert.ok(all.length);\n  all.forEach((x) => assert.ok(x));\n});"],
  ['a.js', "it('a', () => {\n  try { f(); } catch (e) { expect(e).§toBeUndefined(); }\n});"],
  ['a.py', 'def test_a():\n    assert f() == 1\n    for w in caught:\n        §assert w.category is not Warning\n'],
  ['a.py', 'class A(TestCase):\n    def test_a(self):\n        §self.assertEqual(f(), 1)\n'],
  ['a.go', 'package a\nfunc TestA(t *testing.T) {\n\tif F() != 1 {\n\t\t§t.Fatal("no")\n\t}\n}'],
  ['a.go', goTest('if err != nil {\nif err != want {\n§t.Fatal()\n}\n}')],
  ['a.go', goTest('if err != nil && err != want {\n§t.Fatal()\n}')],
  ['a.go', goTest('if err == nil {\nif want != nil {\n§t.Fatal()\n}\n}')],
  ['a.js', "it('a', () => {\n  try { f(); } catch (e) { if (e.code !== 1) assert.§fail(); }\n});"],
  ['a.rs', '#[test]\nfn a() {\n    match f() { Some(x) => assert!(x), None => §assert!(false) }\n}'],
  ['a.py', 'def test_a():\n    if got != 10:\n        §assert got == 10\n'],
  ['a.js', "it('a', () => {\n  if (got !== want) {\n    save(got);\n    assert.§equal(got, want);\n  }\n});"],
  ['a.go', goTest('if !bytes.Equal(got, want) {\n§require.Equal(t, string(want), string(got))\n}')],
  ['a.py', 'def test_a(self):\n    try:\n        f()\n    except E as e:\n        §self.assertIsNone(e)\n'],
])('one that is always reached, or should never be, gets none: %s %j', async ([path, marked]) => {
  expect(await wired(path, marked)).toBe(null);
});

test('an assertion of any name gets one, if its error says what it is', async () => {
  const marked = "it('a', () => {\n  assert.ok(all());\n  for (const x of all()) §eq(x, 1);\n});";
  expect(await wired('a.js', marked, true)).toContain('{ TRIP; eq(x, 1); }');
  expect(await wired('a.js', marked)).toBe(null);
});
