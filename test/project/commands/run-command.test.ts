import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { tempFolder } from '../../support/folders';
import { expectGone, syncedCopyOf } from '../copy/support';
import { repository, sh } from '../shell';

const inEmptyProject = () => syncedCopyOf(tempFolder());

it('gives the exit code and both streams in order', async () => {
  const { run } = await inEmptyProject();
  const result = await run('echo 1; echo 2 >&2; echo 3; echo 4 >/dev/stderr; exit 3');
  expect(result).toMatchObject({ ending: 'exited', exitCode: 3, output: '1\n2\n3\n4\n' });
});

it('gives no input, no terminal and no pager', async () => {
  const project = repository({ a: '' });
  sh(project, "git config core.pager 'sleep 600'");
  const { print } = await syncedCopyOf(project);
  const output = await print('cat; read -p "Sure?" answer || echo no; git -p log --format=%s');
  expect(output).toBe('no\nfirst');
});

it('runs in call order, and drops a waiting command that is stopped', async () => {
  const { run, print } = await inEmptyProject();
  const [first, waiting] = [new AbortController(), new AbortController()];
  const running = run('sleep 600', { signal: first.signal });
  const dropped = run('echo dropped >>log', { signal: waiting.signal });
  const rest = [run('sleep 0.1; echo 1 >>log'), run('echo 2 >>log')];
  waiting.abort('not wanted');
  await expect(dropped).rejects.toBe('not wanted');
  first.abort('stopped');
  await expect(running).rejects.toBe('stopped');
  await Promise.all(rest);
  expect(await print('cat log')).toBe('1\n2');
});

describe('ending', () => {
  it('returns when the shell ends, and leaves no background child', async () => {
    const { print } = await inEmptyProject();
    await expectGone(await print('sleep 600 & echo $!'));
  });

  it('keeps the output so far at the time limit', async () => {
    const { copy, run } = await inEmptyProject();
    const extend = async () => !existsSync(join(copy.roots[0].folder, 'printed'));
    const result = await run('trap "" TERM; sleep 600 & echo $!; >printed; wait', { timeLimitSeconds: 0.05, extend });
    expect(result).toMatchObject({ ending: 'timedOut', exitCode: null, output: expect.stringMatching(/^\d+\n$/) });
    await expectGone(result.output);
  });

  it('ends a child that left the process group, on Stop', async () => {
    const { copy, run } = await syncedCopyOf(
      tempFolder({
        'daemon.cjs': `const { pid } = require('child_process').spawn('sleep', ['600'], { detached: true });
          require('fs').writeFileSync('new', String(pid));
          require('fs').renameSync('new', 'pid');`,
      }),
    );
    const [stop, pidFile] = [new AbortController(), join(copy.roots[0].folder, 'pid')];
    const running = run('node daemon.cjs', { signal: stop.signal });
    await vi.waitFor(() => expect(existsSync(pidFile)).toBe(true), { timeout: 30_000 });
    stop.abort('stopped');
    await expect(running).rejects.toBe('stopped');
    await expectGone(readFileSync(pidFile, 'utf8'));
  });

  it('asks again after each extension', async () => {
    const { run } = await inEmptyProject();
    const extend = vi.fn().mockResolvedValueOnce(true).mockResolvedValueOnce(false);
    expect((await run('sleep 600', { timeLimitSeconds: 0.05, extend })).ending).toBe('timedOut');
    expect(extend).toHaveBeenCalledTimes(2);
  });

  it('runs on while it asks, and withdraws the question when the command ends', async () => {
    const { copy, run } = await inEmptyProject();
    const extend = vi.fn(async (signal) => {
      sh(copy.roots[0].folder, 'touch asked');
      await once(signal, 'abort');
      throw signal.reason;
    });
    const result = await run('until test -e asked; do sleep 0.02; done', { timeLimitSeconds: 0.05, extend });
    expect(result).toMatchObject({ ending: 'exited', exitCode: 0 });
    expect(extend.mock.calls[0][0].aborted).toBe(true);
  });
});

it.each([
  ['no-such-program --flag', 'unstartable'],
  ['./not-executable', 'unstartable'],
  ['npm test', 'unstartable'],
  ['node missing.js', 'unstartable'],
  ['python3 missing.py', 'unstartable'],
  ['cd nowhere && node a.js', 'unstartable'],
  ['node "unclosed.js', 'unstartable'],
  ['cd nowhere; node requires-missing.js', 'exited'],
  ['node requires-missing.js', 'exited'],
  ['bash buggy.sh', 'exited'],
  ['exit 127', 'exited'],
  ['no-such-program; true', 'exited'],
])('takes %s as %s', async (command, ending) => {
  const project = tempFolder({
    'package.json': '{ "scripts": { "test": "no-such-runner" } }',
    'not-executable': '',
    'requires-missing.js': 'require("./missing")',
    'buggy.sh': 'misspelt',
  });
  const { run } = await syncedCopyOf(project);
  expect((await run(command)).ending).toBe(ending);
});

describe('output', () => {
  it('keeps the beginning and the end of 50 MB that close with one huge line', async () => {
    const { print } = await inEmptyProject();
    const output = await print(
      `echo first; yes ${'x'.repeat(99)} | head -n 500000; echo summary; head -c 20000000 /dev/zero | tr '\\0' y; echo z`,
    );
    expect(output.length).toBeLessThan(31_000);
    expect(output).toMatch(/^first\nx[^y]+\nsummary\ny+ \[… line cut …\] y+z$/);
    const shown = output.match(/^x+$/gm).length;
    expect(output).toContain(`[… ${500_000 - shown} lines left out …]`);
  });

  it('shows what a terminal would', async () => {
    const { print } = await inEmptyProject();
    expect(await print(String.raw`printf '\033[31m错误\033[0m\r\n10%%\r50%%\r\033[Kdone\r\n\0\a\tend'`)).toBe(
      '错误\ndone\n\tend',
    );
  });

  it('masks a secret that colour codes split or a cut would halve', async () => {
    const { print } = await inEmptyProject();
    const command = String.raw`printf 'open\033[1m-sesame\n%0995d open-sesame %03000d'`;
    expect(await print(command, { secrets: ['open-sesame'] })).not.toMatch(/open|sesame/);
  });
});
