// Small programs that misbehave, each in the function `faulty` of a file named `lib`.
const node = (body, main = 'faulty(2000);') => ({
  command: 'node main.js',
  files: {
    'lib.js': `function step(n) {\n  return n % 7;\n}\n${body}\nmodule.exports = { faulty };\n`,
    'main.js': `const { faulty } = require('./lib');\nconsole.log('starting');\n${main}\n`,
  },
});

const python = (body, main = 'faulty(2000)') => ({
  command: 'python3 main.py',
  files: {
    'lib.py': `import asyncio, re, threading\n\ndef step(n):\n    return n % 7\n\n${body}\n`,
    'main.py': `from lib import *\nprint('starting')\n${main}\n`,
  },
});

const go = (body) => ({
  command: 'go run .',
  isGo: true,
  files: {
    'go.mod': 'module shop\n\ngo 1.18\n',
    'lib.go': `package main\n\n${body}\n`,
    'main.go': 'package main\n\nfunc main() {\n\tprintln("starting")\n\tprintln(faulty(2000))\n}\n',
  },
});

const underTest = ({ files }) => ({
  command: 'node --test main.js',
  files: { ...files, 'main.js': "require('node:test')('ends', () => require('./lib').faulty(2000));\n" },
});

export const HANGS = {
  'a loop under node:test': underTest(node('function faulty() {\n  for (;;) step(1);\n}')),
  'a loop in Node': {
    ...node('function faulty(limit) {\n  let at = 0;\n  while (at !== limit) at = step(at + 1);\n}'),
    shows: 'limit = 2000',
  },
  'a regular expression in Node': node(
    "function faulty(count) {\n  return /^(a+)+$/.test('a'.repeat(count) + 'b');\n}",
  ),
  'a promise that never settles in Node': {
    ...node('async function faulty() {\n  await new Promise(() => {});\n}', 'faulty();\nsetInterval(() => {}, 1e6);'),
    shows: 'a promise that has not settled',
  },
  'a loop in Python': {
    ...python('def faulty(limit):\n    at = 0\n    while at != limit:\n        at = step(at + 1)'),
    shows: 'limit = 2000',
  },
  'a regular expression in Python': python("def faulty(count):\n    return re.match('(a+)+$', 'a' * count + 'b')"),
  'a lock in Python': python('def faulty(_):\n    lock = threading.Lock()\n    with lock:\n        lock.acquire()'),
  'a forked worker in Python': python(
    'def faulty(_):\n    while True:\n        step(1)',
    'import multiprocessing\nmultiprocessing.get_context("fork").Pool(1).map(faulty, [1])',
  ),
  'a task in Python': python('async def faulty():\n    await asyncio.Event().wait()', 'asyncio.run(faulty())'),
  'a channel in Go': {
    ...go('func faulty(n int) int {\n\treturn <-make(chan int)\n}'),
    shows: 'chan receive',
  },
};

export const SLOW = {
  Node: node(
    'function faulty(n) {\n  const end = Date.now() + 300;\n  while (Date.now() < end) n += Math.sqrt(n);\n}',
    'function other() {}\nother();\nfaulty(2);',
  ),
  Python: python('def faulty(n):\n    seen = []\n    for at in range(n * 3):\n        at in seen or seen.append(at)'),
  Go: go(
    'import "time"\n\nfunc faulty(n int) int {\n\tfor end := time.Now().Add(4e8); time.Now().Before(end); {\n\t\tn++\n\t}\n\treturn 1\n}',
  ),
};

export const GROWING = {
  Node: node('const kept = [];\nfunction faulty(n) {\n  while (n--) kept.push(new Array(2000).fill(n));\n}'),
  Python: python("kept = []\n\ndef faulty(n):\n    for at in range(n):\n        kept.append('x' * (10000 + at))"),
  Go: go(
    'import "time"\n\nvar kept [][]byte\n\nfunc faulty(n int) int {\n\tfor ; n > 0; n-- {\n\t\tkept = append(kept, make([]byte, 20000))\n\t}\n\ttime.Sleep(5e8)\n\treturn 1\n}',
  ),
};

export const THROWING = {
  Node: node(
    "function faulty(order) {\n  const password = 'correct-horse-9-battery';\n  return order.lines.length + password;\n}",
    'try { faulty(null); } catch {}\nfaulty({ id: 7 });',
  ),
  Python: python(
    "def faulty(order):\n    password = 'correct-horse-9-battery'\n    return len(order['lines']) + len(password)",
    "faulty({'id': 7})",
  ),
};
