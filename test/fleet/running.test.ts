// Bugs that are not one red test, from the report to the verdict.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lastText, say } from '../server/script';
import { proofOf, proposed, setUp } from '../support/fleet';
import { RUNS_ALL } from '../support/long';
import { ownFix } from '../support/shop';

const fix = (old, replacement, cause = 'It is wrong.') =>
  ownFix([{ at: 'lib.js', old, new: replacement }], { cause, chain: ['lib.js:1 goes wrong'] });
const kindsOf = ({ flags }) => flags.map(({ kind }) => kind);

describe('a red check with several causes', () => {
  const calls = ['tax', 'tax', 'tax', 'total', 'total'].map(
    (name, at) => `test('${name} ${at}', () => lib.${name}({}));`,
  );
  const files = {
    'lib.js': 'exports.tax = (order) => order.rate.value;\nexports.total = (order) => order.lines.length;\n',
    'lib.test.js': `const { test } = require('node:test');\nconst lib = require('./lib');\n${calls.join('\n')}\n`,
  };
  const task = { problem: 'The build is red.', check: { command: 'node lib.test.js' } };
  const first = fix('rate.value', 'rate?.value', 'No rate.');

  test('is mended cause by cause, each with its own spec', async () => {
    const brain = [first, fix('lines.length', 'lines?.length', 'No lines.')];
    const { finish, requests } = await setUp({ files, brain, allow: [task.check.command] });
    const run = await finish(task);
    expect(lastText(requests()[0])).toContain('5 failures, by likely cause');
    expect(lastText(requests()[1])).toMatch(/2 failures are left[^]*reading 'length'/);
    expect(run.view.rulings).toEqual(['No rate.', 'No lines.']);
    expect(run.view.status).toBe('proven');
  });

  test('ends with what is left and why, where the brain goes no further', async () => {
    const { finish } = await setUp({
      files,
      brain: [first, say('The rest needs a decision.')],
      allow: [task.check.command],
    });
    const run = await finish(task);
    expect(run.view).toMatchObject({ status: 'checksFail', cause: 'Failures left: 2.' });
    expect(run.view.cards.at(-1)).toEqual({ kind: 'said', text: 'The rest needs a decision.' });
    expect(proposed(run)['lib.js']).toContain('rate?.value');
  });
});

describe.runIf(RUNS_ALL)('a hang', () => {
  const files = {
    'lib.js': 'exports.count = (limit) => {\n  let at = 0;\n  while (at !== limit) at += 2;\n  return at;\n};\n',
    'repro.js':
      "(async () => {\n  await new Promise(setImmediate);\n  console.log(await require('./lib').count(7));\n})();\n",
  };
  const task = { problem: 'It never finishes.', check: { command: 'node repro.js' } };

  test('is asked about after seconds, which are all that count, and is proven once it finishes', async () => {
    const answers = { stuck: () => sleep(3000, 'yes') };
    const { finish, asked } = await setUp({ files, brain: [fix('!==', '<')], allow: [task.check.command], answers });
    const run = await finish(task);
    expect(asked).toEqual([{ kind: 'stuck', command: 'node repro.js', seconds: 5 }]);
    const { at: askedAt } = run.log.events.find(({ type }) => type === 'asked');
    const { at: startedAt } = run.log.events.find(({ type }) => type === 'commandStarted');
    expect(run.log.state.evidence.check.result.seconds).toBeLessThan((askedAt - startedAt) / 1000 + 1);
    expect(run.view.status).toBe('proven');
  });
});

test.runIf(RUNS_ALL)('a script that only drops out of its wait has not finished', async () => {
  const files = {
    'lib.js': 'exports.sync = () => new Promise(() => setInterval(() => {}, 50));\n',
    'repro.js': "require('./lib').sync().then(console.log);\n",
  };
  const brain = [fix('50)', '50).unref()'), say('I cannot do better.')];
  const { finish } = await setUp({ files, brain, allow: ['node repro.js'], unattended: true });
  const run = await finish({ problem: 'It hangs.', check: { command: 'node repro.js' } });
  expect(proofOf(run)).toMatchObject({ verdict: 'checksPass', flags: [{ kind: 'droppedOut' }] });
});

test.runIf(RUNS_ALL && process.platform === 'linux').for([
  ['a route that is gone', "'/cart'", "'/carts'", 'turnedAway'],
  ['an error that is hidden', '500', '200', 'errorHidden'],
])('%s is no fix for a server’s error', async ([, old, replacement, kind]) => {
  const files = {
    'lib.js': `require('http').createServer((request, response) => {
  response.statusCode = 404;
  try {
    if (request.url === '/cart') request.cart.items;
  } catch (error) {
    console.error(error);
    response.statusCode = 500;
  }
  response.end();
}).listen(4717);\n`,
  };
  const [command, serve] = ['curl localhost:4717/cart', 'node lib.js'];
  const { finish } = await setUp({ files, brain: [fix(old, replacement), say('No.')], allow: [command, serve] });
  const run = await finish({ problem: 'The cart gives a 500.', check: { command }, serve });
  expect(proofOf(run)).toMatchObject({ verdict: 'checksPass', flags: [{ kind }] });
});

describe('something slow', () => {
  const files = {
    'lib.js':
      'exports.sum = (n) => {\n  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);\n  return n * 2;\n};\n',
    'bench.js': "console.log('sum', require('./lib').sum(21));\n",
  };
  const task = { problem: 'The sum is slow.', check: { command: 'node bench.js' } };
  const prove = async (...brain) => (await setUp({ files, brain, allow: [task.check.command] })).finish(task);

  test.runIf(RUNS_ALL)('is proven by paired runs, which a follow-up cannot borrow', async () => {
    const run = await prove(fix('600', '0'), fix('n * 2', '2 * n'));
    expect(run.view.status).toBe('proven');
    expect(proofOf(run).checks[0].gain).toMatchObject({ measure: 'time', results: 'same' });

    run.say('Put the factor first.');
    await run.idle;
    expect(run.view.status).toBe('checksPass');
  });

  test('is not proven by a change that gives other results', async () => {
    const run = await prove(fix('600);\n  return n * 2', '0);\n  return n'), say('I cannot do better.'));
    expect(run.view.status).toBe('checksPass');
    expect(kindsOf(proofOf(run))).toEqual(['resultsDiffer']);
  });

  test.runIf(RUNS_ALL)('is not proven by a change that gains nothing', async () => {
    const run = await prove(fix('600', '900'), say('I cannot do better.'));
    expect(kindsOf(proofOf(run))).toEqual(['noGain']);
  });
});

test.runIf(RUNS_ALL)('memory that grows is proven by paired runs', async () => {
  const files = {
    'lib.js': 'const kept = [];\nexports.add = (n) => kept.push(new Array(1e4).fill(n)) && n;\n',
    'bench.js': "let sum = 0;\nfor (let n = 0; n < 3000; n++) sum += require('./lib').add(n);\nconsole.log(sum);\n",
  };
  const { finish } = await setUp({
    files,
    brain: [fix('kept.push(new Array(1e4).fill(n)) && ', '')],
    allow: ['node bench.js'],
  });
  const run = await finish({ problem: 'It leaks.', check: { command: 'node bench.js' } });
  expect(proofOf(run)).toMatchObject({ verdict: 'proven', checks: [{ gain: { measure: 'memory', results: 'same' } }] });
});

test.runIf(process.platform === 'linux')(
  'a request reaches the server in the copy, and never the user’s own',
  async () => {
    let reached = 0;
    const own = createServer((_, response) => response.end(String(++reached))).listen(0, '127.0.0.1');
    onTestFinished(() => void own.close());
    await once(own, 'listening');
    const { port } = own.address();
    const files = {
      'package.json': '{ "scripts": { "start": "node server.js" } }',
      'lib.js': "exports.greet = (name) => `Hello, ${name.trim()}`;\nexports.warmUp = () => 'ready';\n",
      'server.js': `const lib = require('./lib');
console.log(lib.warmUp());
require('http').createServer((request, response) => {
  try { response.end(lib.greet(request.headers.name)); }
  catch (error) { console.error(error); response.statusCode = 500; response.end('Sorry'); }
}).listen(${port});\n`,
    };
    const command = ({ purpose, command }) => ({
      choice: 'yes',
      text: purpose === 'serve' ? 'node server.js' : command,
    });
    const { finish, asked, requests } = await setUp({
      files,
      brain: [fix('name.trim()', 'name?.trim()')],
      answers: { command },
    });
    const run = await finish({ problem: `This gives a 500:\r\n$ curl -s \\\r\n  http://localhost:${port}/` });

    expect(asked).toMatchObject([
      { purpose: 'reproduce', command: `curl -s http://localhost:${port}/` },
      { purpose: 'serve', command: 'npm run start' },
    ]);
    const evidence = lastText(requests()[0]);
    expect(evidence).toMatch(/Sorry\nHTTP\/1.1 500[^]*lib\.js:1[^]*name = undefined/);
    expect(run.log.state.evidence.evidence.ran).toContain('lib.js');
    expect(proofOf(run)).toMatchObject({
      verdict: 'proven',
      checks: [{ before: { status: '500 Internal Server Error' }, after: { status: '200 OK' } }],
    });
    expect(reached).toBe(0);
  },
);
