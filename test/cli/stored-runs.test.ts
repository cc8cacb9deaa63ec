import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, lastText, say } from '../server/script';
import { FLEET, runFleet } from '../support/command-line';
import { setUp, snapshot } from '../support/fleet';
import { writeFiles } from '../support/folders';
import { CART, CHECK, FIX, FIXED_CART, ownFix } from '../support/shop';

async function commandLine(brain) {
  const fleet = await setUp({ brain });
  const env = { ...fleet.server.env, FLEET_HOME: fleet.home };
  const run = (...args) => runFleet(args, { cwd: fleet.folder, env });
  const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout);
  return { ...fleet, env, run, json, read: (path) => readFileSync(join(fleet.folder, path), 'utf8') };
}

test('a run is listed, shown, followed up with its check still allowed, and applied once', async () => {
  const fleet = await commandLine([say('It may be the quantity.'), ownFix()]);
  const { run } = await fleet.json('fix', 'The total is wrong.', '--check', CHECK);
  expect(await fleet.run('continue', run)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Give a message'),
  });

  const continued = await fleet.run('continue', run.slice(-6), 'Yes, fix that.');
  expect(continued).toMatchObject({ status: 0, stdout: expect.stringContaining('+++ b/src/cart.js') });
  expect(continued.stderr).not.toContain('It may be the quantity.');
  expect(lastText(fleet.requests()[1])).toContain('Yes, fix that.');
  expect(await fleet.json('runs')).toMatchObject({ runs: [{ run, outcome: 'proven', waitingHunks: 1 }] });
  expect((await fleet.run('show', 'last')).stdout).toMatch(/^# The total is wrong[^]*Root cause[^]*Proven[^]*\+\+\+ b/);

  expect(await fleet.json('apply', run)).toMatchObject({ outcome: 'proven', applied: ['src/cart.js'] });
  expect(fleet.read('src/cart.js')).toBe(FIXED_CART);
  expect(await fleet.run('apply', run)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no change that waits'),
  });
  expect(await fleet.run('show', '../x')).toMatchObject({ status: 2, stderr: expect.stringContaining('has no run') });
});

test('apply writes all or nothing, around what the user has changed since', async () => {
  const edits = [FIX, { at: 'src/tax.js', moveTo: 'lib/tax.js' }, { at: 'docs/cart.md', new: 'Totals.\n' }];
  const fleet = await commandLine([ownFix(edits)]);
  await fleet.finish();
  const { mode } = statSync(join(fleet.folder, 'src/tax.js'));

  writeFiles(fleet.folder, { 'src/cart.js': CART.replace('item.price', 'item.cost') });
  const before = snapshot(fleet.folder);
  expect(await fleet.run('apply', 'last')).toMatchObject({ status: 1, stderr: expect.stringContaining('src/cart.js') });
  expect(snapshot(fleet.folder)).toEqual(before);

  writeFiles(fleet.folder, { 'src/cart.js': `// 购物车\r\n\n${CART}` });
  expect((await fleet.json('apply', 'last')).applied).toEqual(['src/cart.js', 'lib/tax.js', 'docs/cart.md']);
  expect([fleet.read('src/cart.js'), fleet.read('docs/cart.md')]).toEqual([
    `// 购物车\r\n\n${FIXED_CART}`,
    'Totals.\n',
  ]);
  expect(statSync(join(fleet.folder, 'lib/tax.js')).mode).toBe(mode);
});

test.skipIf(process.getuid?.() === 0)('apply names a file that is read-only, and writes no other', async () => {
  const fleet = await commandLine([ownFix([{ at: 'docs/cart.md', new: 'Totals.\n' }, FIX])]);
  await fleet.finish();
  chmodSync(join(fleet.folder, 'src/cart.js'), 0o444);
  const before = snapshot(fleet.folder);
  expect((await fleet.run('apply', 'last')).stderr).toContain('cart.js is read-only');
  expect(snapshot(fleet.folder)).toEqual(before);
});

test.runIf(process.platform === 'linux')(
  'a question reaches the terminal past a pipe, and always is remembered',
  async () => {
    const probe = () => [call('run', { command: 'echo $((6 * 7))' }), say('Seen.')];
    const fleet = await commandLine([...probe(), ...probe(), ...probe()]);
    const line = `echo 'TypeError: no total' | '${process.execPath}' '${FLEET}' fix --trace -`;
    const terminal = spawn('script', ['-qc', line, '/dev/null'], {
      cwd: fleet.folder,
      env: { PATH: process.env.PATH, ...fleet.env },
    });
    terminal.stdout.on('data', (text) => String(text).includes('[a] Always') && terminal.stdin.write('a\r'));
    await once(terminal, 'close');

    await fleet.run('fix', 'Again.');
    await fleet.run('forget');
    await fleet.run('fix', 'Once more.');
    expect([1, 3, 5].map((turn) => lastText(fleet.requests()[turn]).includes('42'))).toEqual([true, true, false]);
  },
);
