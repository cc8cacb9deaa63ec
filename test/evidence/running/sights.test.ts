import { describe, expect, test } from 'vitest';
import { goodRevisionsIn, hangIn, measureIn } from '../../../src/evidence/running/complaints';
import { onPath } from '../../editor/harness/tools';
import { toolchain } from '../../runners/toolchains';
import { tempFolder } from '../../support/folders';
import { RUNS_ALL } from '../../support/long';
import { gather } from '../gathering';
import { GROWING, HANGS, SLOW, THROWING } from './programs';

const hasGo = RUNS_ALL && (await toolchain('go'));
const runnable = (programs) => Object.entries(programs).filter(([, { isGo }]) => !isGo || hasGo);

/** Looks into the program after a short silence, so that no test waits out the usual one. */
const impatient = (check) => ({
  ...check,
  run: (command, env, patience) =>
    check.run(command, env, { ...patience, silence: { ...patience.silence, seconds: 0.2 } }),
});

describe('a hang is sampled before it is ended', () => {
  test.for(runnable(HANGS))('%s', async ([, { files, command, shows = '' }]) => {
    const folder = tempFolder(files);
    const { sights, origin, text } = await gather(folder, {
      problem: 'It hangs.',
      command,
      adapt: impatient,
    });
    expect(sights[0].kind).toBe('hang');
    expect(sights[0].stacks[0].frames.slice(0, 2).map(({ name }) => name)).toContain('faulty');
    expect(origin.file).toMatch(/^lib/);
    expect(text).toContain(shows);
  });

  test('one that the user did not speak of gets a second run', async () => {
    const { files, command } = HANGS['a lock in Python'];
    const { sights } = await gather(tempFolder(files), { command, options: { timeLimitSeconds: 1.5 } });
    expect(sights).toMatchObject([{ kind: 'hang', stacks: [{ frames: [{ name: 'faulty' }, {}] }] }]);
  });
});

describe('a profile names the function', () => {
  test.for(runnable(SLOW))('that takes the time in %s', async ([, { files, command }]) => {
    const { sights, excerpts } = await gather(tempFolder(files), { problem: 'It is slow.', command });
    expect(sights).toMatchObject([{ kind: 'profile', measure: 'time' }]);
    expect(sights[0].functions[0].name).toBe('faulty');
    expect(excerpts[0].file).toMatch(/^lib/);
  });

  test('though the first run has left a result that would spare the second its work', async () => {
    const files = {
      'lib.js': 'exports.faulty = function faulty() {\n  for (const end = Date.now() + 600; Date.now() < end; );\n};\n',
      'run.js':
        "const fs = require('fs');\nif (!fs.existsSync('done')) require('./lib').faulty();\nfs.writeFileSync('done', '');\n",
    };
    const { sights } = await gather(tempFolder(files), { problem: 'It is slow.', command: 'node run.js' });
    expect(sights[0].functions[0].name).toBe('faulty');
  });

  test.for(runnable(GROWING))('that holds the memory in %s', async ([, { files, command }]) => {
    const { sights } = await gather(tempFolder(files), { problem: '内存一直涨', command });
    expect(sights[0].functions[0].name).toBe('faulty');
    expect(sights[0].total).toBeGreaterThan(10e6);
  });
});

describe('a crash', () => {
  test.for(runnable(THROWING))('in %s has the values of the error that ended it', async ([, { files, command }]) => {
    const evidence = await gather(tempFolder(files), { command });
    expect(evidence.text).toMatch(/As it crashed\nfaulty lib\.\w+:\d+: .*order = \{'?id'?: 7\}/);
    expect(JSON.stringify(evidence.sights)).not.toContain('correct-horse');
  });

  const C = {
    'lib.c': 'int faulty(int *count, int more) {\n  return *count + more;\n}\n',
    'main.c': 'int faulty(int *, int);\nint main(void) {\n  return faulty(0, 41);\n}\n',
    Makefile: 'test: shop\n\t./shop\nshop:\n\t$(CC) main.c lib.c -o shop\n',
  };

  test.runIf(process.platform === 'linux' && onPath('cc'))(
    'in C has its signal and backtrace, without -g',
    async () => {
      const { origin, text } = await gather(tempFolder(C), { command: 'make test' });
      expect(origin).toEqual({ file: 'lib.c', line: 2 });
      expect(text).toMatch(
        onPath('gdb') ? /SIGSEGV\)\nfaulty lib.c:2: count = 0x0, more = 41/ : /SEGV\)\nfaulty lib.c:2/,
      );
    },
  );

  test.runIf(RUNS_ALL && onPath('rustc') && onPath('gdb'))('in a Rust thread that overflows its stack', async () => {
    const files = {
      'main.rs':
        'fn faulty(n: u64) -> u64 {\n    faulty(n + 1) + 1\n}\nfn main() {\n    std::thread::spawn(|| faulty(0)).join().unwrap();\n}\n',
    };
    const { sights } = await gather(tempFolder(files), { command: 'rustc -g main.rs && ./main' });
    expect(sights[0].stacks[0]).toMatchObject({
      note: 'SIGSEGV',
      frames: expect.arrayContaining([expect.objectContaining({ name: 'faulty' })]),
    });
  });
});

describe('the user’s words', () => {
  const ended = (more = {}) => ({ ending: 'exited', exitCode: 0, output: '', seconds: 0.1, ...more });

  test('a span of time is a complaint of a check that takes a while', () => {
    expect(measureIn('It has crept up to several seconds', ended({ seconds: 4 }))).toBe('time');
  });

  test.for([
    ['npm test never finishes', 'likely'],
    ['跑到一半就卡死了', 'likely'],
    ['memory never comes back down', 'possible'],
    ["the script doesn't exit after the last row", 'likely'],
    ["parse() doesn't return null for a frozen object", 'possible'],
    ['A 500. The log: Hit Ctrl-C to quit.', 'unmentioned'],
    ['it prints one line and then nothing', 'possible'],
    ['the total is wrong after a change of rate', 'unmentioned'],
  ])('%s', ([words, chance]) => expect(hangIn(words)).toBe(chance));

  test.for([
    ['The export takes about 40 seconds', 'time'],
    ['导出要十几秒', 'time'],
    ['RSS keeps growing', 'memory'],
    ['Adding 3 hours and 20 minutes gives the wrong day', undefined],
    ['The in-memory heap leaks the last item into the RSS feed', undefined],
  ])('%s', ([words, measure]) => expect(measureIn(words, ended())).toBe(measure));

  test('a failing check is profiled only if it fails for time or memory', () => {
    expect(
      measureIn('the slow path gives a wrong total', ended({ exitCode: 1, output: 'expected 10, got 5' })),
    ).toBeUndefined();
    expect(measureIn('the export is slow', ended({ exitCode: 1, output: 'Error: took 900 ms' }))).toBe('time');
  });

  test.for([
    ['It worked in v1.4.0, but 1.5.0 drops the tax.', ['v1.4.0']],
    ['Since 2.0 it no longer works. 1.9 was fine', ['1.9']],
    ['在 1.4.0 是正常的，1.5.0 不正常', ['1.4.0']],
    ["It doesn't work in 3.1", []],
    ['It works with a rate of 0.5', []],
  ])('%s', ([words, revisions]) => expect(goodRevisionsIn(words)).toEqual(revisions));
});
