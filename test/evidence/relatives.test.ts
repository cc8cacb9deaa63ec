import { expect, test } from 'vitest';
import { relativesOf } from '../../src/evidence/code/relatives';
import { Sources } from '../../src/evidence/code/source';
import { openProject, tempFolder } from '../support/folders';

async function relatives(files, file, name) {
  const sources = new Sources(await openProject(tempFolder(files)), new AbortController().signal);
  const definition = (await sources.open(file)).definitions.find((found) => found.name === name);
  const { callers, twins } = await relativesOf(sources, file, definition);
  const names = (sections) => sections.map((section) => `${section.file} ${section.name}`);
  return { callers: names(callers), twins: names(twins) };
}

const eviction = (name, wait = '') => `${wait && 'async '}function ${name}(cache, key) {
  const pointer = ${wait}cache.items.lookup(key, cache.capacity);
  if (pointer === cache.tail) cache.tail = cache.backward[pointer];
  cache.forward[cache.backward[pointer]] = cache.forward[pointer];
  return cache.values[pointer];
}\n`;

test('callers are product functions that call it, not tests, comments or a namesake’s callers', async () => {
  const files = {
    'price.js':
      'export function netPrice(a) {\n  return a && netPrice(a.rest);\n}\nconst label = (a) => netPrice(a);\n',
    'cart.js': 'class Cart {\n  total() {\n    return netPrice(this);\n  }\n  // Unlike netPrice()\n  size() {}\n}\n',
    'legacy.js': 'function netPrice() {\n  throw new Error("gone");\n}\nconst old = () => netPrice();\n',
    'price.test.js': 'function check() {\n  netPrice(1);\n}\n',
  };
  expect((await relatives(files, 'price.js', 'netPrice')).callers).toEqual(['price.js label', 'cart.js Cart.total']);
});

test('a method with a plain name is not called by whoever uses a dictionary', async () => {
  const files = {
    'store.py': `class Store:
    def __init__(self):
        pass
    def get(self, key):
        return key
    def first(self):
        return self.get(0)
    def option(self, options):
        return options.get("a")
`,
    'app.py': 'def main(options):\n    return Store(), options.get("b")\n',
  };
  expect((await relatives(files, 'store.py', 'Store.get')).callers).toEqual(['store.py Store.first']);
  expect((await relatives(files, 'store.py', 'Store.__init__')).callers).toEqual(['app.py main']);
});

test('a function with many callers has none listed', async () => {
  const users = Array.from({ length: 7 }, (_, n) => `const use${n} = () => logLine(${n});\n`).join('');
  const files = { 'log.js': 'function logLine() {}\n', 'users.js': users };
  expect((await relatives(files, 'log.js', 'logLine')).callers).toEqual([]);
});

test('twins share its name and some code, or most of its code', async () => {
  const files = {
    'cache.js': eviction('evict') + eviction('evictAsync', 'await ') + 'function size(cache) {\n  return cache.n;\n}\n',
    'map.js': eviction('drop').replace('cache.values', 'cache.entries'),
    'tenant.js': 'function evict(tenant) {\n  notify(tenant.address);\n}\n',
    'test/copy.js': eviction('evict'),
  };
  expect((await relatives(files, 'cache.js', 'evict')).twins).toEqual(['cache.js evictAsync', 'map.js drop']);
});

test('a class has no relatives', async () => {
  const files = { 'a.js': 'class Cart {}\nconst make = () => new Cart();\n' };
  expect(await relatives(files, 'a.js', 'Cart')).toEqual({ callers: [], twins: [] });
});
