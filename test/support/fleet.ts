import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Run } from '../../src/fleet/run';
import { startServer } from '../server';
import { script } from '../server/script';
import { lastEvent } from './events';
import { tempFolder } from './folders';
import { hostFor } from './host';
import { SHOP } from './shop';

export const FABLE = 'claude-fable-5-2';

/** Every file below a folder, by its bytes. */
export function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), 'latin1')]),
  );
}

/**
 * A project, a Messages server that plays `brain` and `workers`, and a host whose user gives `answers` by kind of
 * question, and no to the rest. The test fails if the server had to refuse a request or the script ran out.
 */
export async function setUp({
  files = SHOP,
  brain = [],
  workers = {},
  answer = script({ brain, workers }),
  answers = {},
  allow = [],
  ...more
}) {
  const folder = more.folder ?? tempFolder(files);
  const home = tempFolder();
  const roots = more.roots ?? [{ name: 'project', folder }];
  const server = await startServer({ answer, ...more.server });
  const asked = [];
  const runs = [];
  const host = hostFor({ ...more, roots, home, server, answers, allow, asked });
  onTestFinished(async () => {
    for (const run of runs) run.stop();
    await Promise.all(runs.map((run) => run.idle));
    await server.close();
    if (!more.expectRefusals) expect(server.refused).toEqual([]);
    expect(server.exchanges.flatMap(({ error }) => error ?? [])).toEqual([]);
  });

  const track = (run) => (runs.push(run), run);
  const start = (task = {}, options = {}) =>
    track(
      Run.start(
        { mode: 'fix', problem: 'The total is wrong.', ...task },
        { brain: FABLE, budgetUsd: 2, ...options },
        host,
      ),
    );
  const finish = async (task?, options?) => {
    const run = start(task, options);
    await run.idle;
    return run;
  };
  const requests = (model?) =>
    server.exchanges.map(({ request }) => request).filter((request) => !model || request.model.includes(model));
  return { folder, home, host, server, asked, start, finish, requests, track, open: (id) => track(Run.open(id, host)) };
}

/** The text that each file would have if the user accepted everything. */
export function proposed(run) {
  const proposal = run.view.proposal && run.proposals.at(-1);
  return Object.fromEntries((proposal?.files ?? []).map((file) => [file.path, proposal.result(file)?.text ?? null]));
}

export const proofOf = (run) => lastEvent(run.log, 'proof').proof;

/** Resolves once something is true of a run. */
export const until = (run, holds) =>
  new Promise<void>((resolve) => {
    const stop = run.watch(() => holds(run.view) && (stop(), resolve()));
    if (holds(run.view)) resolve();
  });
