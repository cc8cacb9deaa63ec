// The user goes on working while a proof runs. None of that may reach its checks.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { setUp } from '../../support/fleet';
import { tempFolder } from '../../support/folders';
import { ownFix } from '../../support/shop';
import { COUNTS, HEAD, withTests } from '../../support/tested-shop';
import { sh } from '../shell';
import { copyOf, overlay, snapshot, syncedCopyOf } from './support';

it('returns to the last sync, whatever the user and commands have done since', async () => {
  const project = tempFolder({ typed: '1', unsaved: '1', gone: '1', 'old/a': '1', 'dist/out': '1', fixed: '1' });
  sh(project, 'ln -s typed link');
  const { copy, sync, restore, print } = copyOf(project);
  await sync({ unsaved: new Map([['unsaved', Buffer.from('2')]]) });
  const synced = snapshot(copy.roots[0].folder);

  sh(project, 'echo 3 | tee typed unsaved added; rm gone; mv old new; ln -sfn added link');
  for (const mess of ['rm -r dist; echo >added', 'touch -r dist/out t; printf 9 >dist/out; touch -r t dist/out', ':']) {
    await print(mess, overlay({ fixed: '2', 'more/b': '2' }));
    await restore({ unsaved: new Map([['typed', Buffer.from('4')]]) });
    expect(snapshot(copy.roots[0].folder), mess).toEqual(synced);
  }
  await sync();
  expect(snapshot(copy.roots[0].folder)).toEqual(snapshot(project));
});

it('undoes what a command did to git', async () => {
  const project = tempFolder({ a: '1' });
  sh(project, 'git init -q && git add . && git commit -qm first');
  const { restore, print } = await syncedCopyOf(project);
  await print('git rm -q a && git commit -qm second');
  await restore();
  expect(await print('git status --short; git log --format=%s')).toBe('first');
});

it('is a sync once the lock has been given up', async () => {
  const project = tempFolder({ a: '1' });
  const { copy, restore, print } = await syncedCopyOf(project);
  await copy.release();
  writeFileSync(join(project, 'a'), '2');
  await restore();
  expect(await print('cat a')).toBe('2');
});

const TAX = 'exports.rate = 20;\n';

async function shopWithTax() {
  const taxed = `${HEAD}test('taxes', () => assert.ok(require('../src/tax').rate));\n`;
  const files = { ...withTests(COUNTS), 'test/tax.test.js': taxed };
  const fleet = await setUp({ files, allow: ['npm test'], brain: [ownFix()] });
  const save = (text) => writeFileSync(join(fleet.folder, 'src/tax.js'), text);
  /** Calls back as each sync for the brain's change begins. */
  const onSync = (run, act) => {
    const sync = fleet.host.copy.sync.bind(fleet.host.copy);
    fleet.host.copy.sync = (options) => (run.log.state.works.length && act(), sync(options));
  };
  return { ...fleet, save, onSync };
}

it('a half-typed save during a proof costs no request, and the verdict is of the files before it', async () => {
  const { start, save, requests } = await shopWithTax();
  const run = start();
  const isProofRun = ({ type, purpose }) => type === 'commandStarted' && ['before', 'after'].includes(purpose);
  run.log.follow((event) => isProofRun(event) && save('exports.rate = ('));
  await run.idle;
  expect([run.view.status, requests().length]).toEqual(['outdated', 1]);
  save(TAX);
  await run.compareWithProofs();
  expect(run.view.status).toBe('proven');
});

it('a save between planning and copying is planned for', async () => {
  const { start, save, onSync } = await shopWithTax();
  const run = start();
  onSync(run, () => save('exports.rate = 21;\n'));
  await run.idle;
  expect(run.view.status).toBe('proven');
  save(TAX);
  await run.compareWithProofs();
  expect(run.view.status).toBe('outdated');
});

it('files that never hold still get no verdict', async () => {
  const { start, save, onSync } = await shopWithTax();
  const run = start();
  const saved = [TAX];
  onSync(run, () => save(saved[saved.push(`${TAX}// ${saved.length}\n`) - 1]));
  await run.idle;
  expect(saved.length).toBeGreaterThan(2);
  for (const text of saved) {
    save(text);
    await run.compareWithProofs();
    expect(run.view.status).toBe('outdated');
  }
});
