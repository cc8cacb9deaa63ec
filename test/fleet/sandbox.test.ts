// What a run does when the sandbox blocks a check, or when there is none.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastText, say } from '../server/script';
import { runFleet } from '../support/command-line';
import { proofOf, setUp } from '../support/fleet';
import { tempFolder } from '../support/folders';
import { userService } from '../support/services';
import { CHECK, FIX, ownFix, SHOP } from '../support/shop';
import { BREAKS_EMPTY, COUNTS, EMPTY, flagsOf, HEAD, withTests } from '../support/tested-shop';

const TESTS = { check: { command: 'node --test' } };
const askingService = (port) =>
  `test('agrees with the till', async () => assert.equal(total([{ price: 5, quantity: 2 }]), await (await fetch('http://127.0.0.1:${port}')).json()));\n`;

async function onCommandLine(fleet, flags, env = {}) {
  const { status, stdout, stderr } = await runFleet(['fix', 'The total is wrong.', '--json', ...flags], {
    cwd: fleet.folder,
    env: { ANTHROPIC_API_KEY: fleet.server.key, ANTHROPIC_BASE_URL: fleet.server.url, FLEET_HOME: fleet.home, ...env },
  });
  return { ...JSON.parse(stdout), exit: status, stderr };
}

describe.skipIf(process.platform === 'win32')('in the sandbox', () => {
  test('a model’s test empties the copy’s database, and not the user’s', async () => {
    const empties = `require('fs').writeFileSync(require('fs').readFileSync('.env', 'utf8').split('=')[1], '');\n`;
    const fleet = await setUp({
      files: { ...withTests(''), 'dev.db': 'rows' },
      brain: [ownFix([FIX, { at: 'test/units.test.js', new: HEAD + empties + COUNTS }])],
      allow: ['npm test'],
    });
    writeFileSync(join(fleet.folder, '.env'), `DATABASE_FILE=${join(fleet.folder, 'dev.db')}`);
    const run = await fleet.finish();
    expect(readFileSync(join(fleet.folder, 'dev.db'), 'utf8')).toBe('rows');
    expect(proofOf(run).sandbox).toBe('on');
  });

  test('a check that needs a service asks once, and then proves', async () => {
    const { port } = await userService();
    const fleet = await setUp({
      files: withTests(askingService(port)),
      brain: [ownFix()],
      allow: ['node --test'],
      answers: { access: 'yes' },
    });
    const run = await fleet.finish(TESTS);
    expect(fleet.asked.filter(({ kind }) => kind === 'access')).toEqual([
      { kind: 'access', command: 'node --test', needs: [{ kind: 'network', what: `localhost:${port}` }] },
    ]);
    expect(proofOf(run)).toMatchObject({ verdict: 'proven', sandbox: 'withNetwork' });
  });

  test('Check again asks again for what was kept blocked', async () => {
    const { port } = await userService();
    const choices = ['no', 'yes'];
    const answers = { access: () => choices.shift() };
    const fleet = await setUp({
      files: withTests(askingService(port)),
      brain: [ownFix()],
      allow: ['node --test'],
      answers,
    });
    const run = await fleet.finish(TESTS);
    expect(run.view.status).toBe('unchecked');
    run.recheck();
    await run.idle;
    expect([proofOf(run).sandbox, choices]).toEqual(['withNetwork', []]);
  });

  test('kept blocked, it is neither the bug nor the fix’s fault', async () => {
    const { port, requests } = await userService();
    const fleet = await setUp({ files: withTests(askingService(port)), brain: [ownFix()] });
    const result = await onCommandLine(fleet, ['--check', 'node --test']);
    expect(result).toMatchObject({ outcome: 'unchecked', exit: 1, flags: [{ kind: 'blocked' }], stillFailing: [] });
    expect(result.stderr.match(/wanted the network \(localhost:\d+\)\. See --network/g)).toHaveLength(1);
    expect(fleet.requests().map(lastText)).toEqual([expect.stringContaining('That is not the bug.')]);
    expect(lastText(fleet.requests()[0])).not.toContain('fetch failed');
    expect(requests).toEqual([]);
  });

  test('other tests can still prove the fix', async () => {
    const { port } = await userService();
    const fleet = await setUp({
      files: withTests(askingService(port) + COUNTS),
      brain: [ownFix()],
      allow: ['node --test'],
    });
    const run = await fleet.finish(TESTS);
    expect([run.view.status, ...flagsOf(run)]).toEqual(['proven', 'partlyBlocked']);
  });
});

describe.runIf(process.platform === 'linux')('where a test hides the refusal', () => {
  const saves = (port) =>
    `test('saves', async () => assert.ok(await fetch('http://127.0.0.1:${port}').catch(() => false), 'Not saved'));\n`;

  test('the user is asked all the same, and the fix is neither blamed nor proven', async () => {
    const { port } = await userService();
    const fleet = await setUp({
      files: withTests(COUNTS + saves(port)),
      brain: [ownFix(), say('So be it.')],
      allow: ['node --test'],
    });
    const run = await fleet.finish(TESTS);
    expect(fleet.asked.filter(({ kind }) => kind === 'access')).toHaveLength(1);
    expect(lastText(fleet.requests()[0])).toContain(`may have kept it from the network localhost:${port}`);
    expect([run.view.status, ...flagsOf(run)]).toEqual(['unchecked', 'undecided']);
  });

  test('a test that the fix breaks still fails the checks', async () => {
    const { port } = await userService();
    const fleet = await setUp({
      files: withTests(EMPTY + saves(port)),
      brain: [ownFix([BREAKS_EMPTY]), say('So be it.')],
      allow: ['node --test'],
    });
    expect((await fleet.finish(TESTS)).view.status).toBe('checksFail');
  });
});

describe.runIf(process.platform === 'linux')('with no sandbox', () => {
  test('a script is told of --no-sandbox before anything is spent', async () => {
    const fleet = await setUp({ brain: [ownFix()] });
    const [env, flags] = [{ PATH: tempFolder() }, ['--check', CHECK.replace('node', process.execPath)]];
    expect(await onCommandLine(fleet, flags, env)).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining('--no-sandbox'),
    });
    expect(fleet.requests()).toEqual([]);
    expect(await onCommandLine(fleet, [...flags, '--no-sandbox'], env)).toMatchObject({
      outcome: 'proven',
      sandbox: 'off',
    });
  });

  test.for([
    ['yes', 'proven', 1],
    ['no', 'unchecked', 2],
  ])('the user’s %s ends %s, and only a yes is remembered', async ([noSandbox, status, questions]) => {
    const fleet = await setUp({ files: SHOP, brain: [ownFix(), ownFix()], allow: [CHECK], answers: { noSandbox } });
    fleet.host.copy.findTool = async () => 'notInstalled';
    for (let runs = 0; runs < 2; runs++)
      expect((await fleet.finish({ check: { command: CHECK } })).view.status).toBe(status);
    expect(fleet.asked.filter(({ kind }) => kind === 'noSandbox')).toHaveLength(questions);
  });
});
