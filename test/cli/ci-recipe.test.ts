import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { startServer } from '../server';
import { script } from '../server/script';
import { FLEET } from '../support/command-line';
import { tempFolder } from '../support/folders';
import { RUNS_ALL } from '../support/long';
import { CART, CHECK, FIXED_CART, ownFix, SHOP } from '../support/shop';

test.runIf(RUNS_ALL && process.platform === 'linux')(
  'the documented CI step turns a red build into a patch',
  async () => {
    const manual = readFileSync(join(import.meta.dirname, '../../docs/command-line.md'), 'utf8');
    const [step, upload] = parse(/## In CI.*?```yaml\n(.*?)```/s.exec(manual)[1]);
    const server = await startServer({ answer: script({ brain: [ownFix()] }) });
    onTestFinished(server.close);
    const cwd = tempFolder({ ...SHOP, 'package.json': JSON.stringify({ scripts: { test: CHECK } }) });
    const runner = tempFolder();
    symlinkSync(FLEET, join(runner, 'fleet'));
    const env = {
      ...server.env,
      CI: 'true',
      PATH: runner + delimiter + process.env.PATH,
      FLEET_HOME: join(runner, 'home'),
      GITHUB_STEP_SUMMARY: join(runner, 'summary.md'),
    };
    const shell = (lines) => promisify(execFile)('bash', ['-e', '-c', lines], { cwd, env });
    const cart = () => readFileSync(join(cwd, 'src/cart.js'), 'utf8');

    // Those lines set up the machine.
    await shell(step.run.replace(/^sudo .*/gm, ''));
    expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toMatch(/The total ignores quantities[^]*Proven/);
    expect(cart()).toBe(CART);
    await shell(`git apply ${upload.with.path}`);
    expect(cart()).toBe(FIXED_CART);
  },
);
