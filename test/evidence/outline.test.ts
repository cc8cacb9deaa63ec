import { expect, test } from 'vitest';
import { outline } from '../../src/evidence/code/outline';

const listed = async (path, text) =>
  (await outline(path, text)).map(({ name, startLine, endLine }) => `${name} ${startLine}-${endLine}`).join(', ');

test.each([
  ['a.js', 'class A {\n  b() {}\n  c = () => {};\n}', 'A 1-4, A.b 2-2, A.c 3-3'],
  [
    'a.cjs',
    'A.prototype.b = function () {};\nexports.c = () => {};\nmodule.exports = function d() {};',
    'A.b 1-1, c 2-2, d 3-3',
  ],
  [
    'a.mjs',
    'function a() {\n  b.on("x", () => {});\n  function c() {}\n}\nexport default () => {};',
    'a 1-4, c 3-3, default 5-5',
  ],
  ['a.test.js', "describe('a', () => {\n  it.each([1])('b', () => {});\n});", "describe('a') 1-3, it.each('b') 2-2"],
  [
    'b.test.js',
    "function suite() {\n  it('a', () => {});\n  it(row.title, () => {});\n}",
    "suite 1-4, it('a') 2-2, it(row.title) 3-3",
  ],
  ['a.ts', 'abstract class A<T> {\n  b(c: T): void {}\n}\nconst d = { e(): void {} };', 'A 1-3, A.b 2-2, e 4-4'],
  ['b.js', 'Object.defineProperty(A.prototype, "b", {\n  get: function () {},\n});', 'A.b 2-2'],
  ['a.tsx', 'const Row = memo(() => <b />);', 'Row 1-1'],
  ['a.py', 'class A:\n    @property\n    def b(self):\n        pass\n', 'A 1-4, A.b 2-4'],
  ['a.go', 'package a\nfunc (a *A) B() {}\nfunc c() {}', 'A.B 2-2, c 3-3'],
  ['a.rs', 'impl<T> A<T> {\n  fn b() {}\n}', 'A 1-3, A.b 2-2'],
  ['A.java', 'class A {\n  A() {}\n  void b() {}\n}', 'A 1-4, A.A 2-2, A.b 3-3'],
  ['A.cs', 'namespace N;\nclass A {\n  void B() {}\n}', 'A 2-4, A.B 3-3'],
  ['a.cpp', 'char *a(int b) {}\nvoid C::d() {}', 'a 1-1, C.d 2-2'],
  ['a.rb', "class A\n  def b\n  end\nend\nit 'c' do\nend", "A 1-4, A.b 2-3, it('c') 5-6"],
  ['a.php', '<?php\nclass A {\n  function b() {}\n}', 'A 2-4, A.b 3-3'],
  ['a.sh', 'a() {\n  true\n}', 'a 1-3'],
  ['a.txt', 'function a() {}', ''],
])('outlines %s', async (path, text, expected) => {
  expect(await listed(path, text)).toBe(expected);
});

test.each(['\r\n', '\r'])('counts lines that end in %j', async (ending) => {
  expect(await listed('a.js', ['// 注释 🙂', 'function a() {', '}'].join(ending))).toBe('a 2-3');
});

test('finds what it can in code that does not parse', async () => {
  expect(await listed('a.js', 'function a() {}\nfunction b( {')).toContain('a 1-1');
});

test('long files that are outlined side by side come out whole', async () => {
  const text = (name) =>
    Array.from({ length: 8000 }, (_, n) => `function ${name}${n}(x) { return x + ${n}; }`).join('\n');
  const [a, b] = await Promise.all([outline('a.js', text('a')), outline('b.js', text('b'))]);
  expect([a.length, a.at(-1).name, b.length, b.at(-1).name]).toEqual([8000, 'a7999', 8000, 'b7999']);
});
