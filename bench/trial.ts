// The headline: what a fix costs from a report alone, judged by upstream's hidden tests, for Fleet and for the lone model.
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { Run } from '../src/fleet/run';
import { costOf } from '../src/models/prices';
import { PrivateCopy } from '../src/project/copy/private-copy';
import { FIRST_BRAIN } from '../src/providers';
import { runAsMarkdown } from '../src/wording/markdown';
import { startServer } from '../test/server';
import { relay } from '../test/server/relay';
import { eventsOf } from '../test/support/events';
import { hostFor } from '../test/support/host';
import { readCases } from './cases';
import { workAlone } from './lone-model';
import { mean, median, printTable, sum } from './table';

/** More at once would fail the projects' own timed tests. */
const AT_ONCE = availableParallelism();
/** What a case may give beside its report, and how the lone model is told of it. */
const GIVEN = { check: 'To reproduce', serve: 'To start the server', good: 'It worked in' };
/** As long as coding agents let a command run. */
const SHELL_SECONDS = 120;
/** With the hunks open, the user skips a check that takes longer. */
const PATIENCE_MS = 30_000;
/** The real tokenizer counts more, and the real model thinks. */
const LIKELY = { tokens: 1.3, thinking: 500 };

export async function run({ reports, relay: relayFolder, cases, arm = 'fleet' }) {
  if (!reports || !(relayFolder || process.env.ANTHROPIC_API_KEY))
    return console.log('Skipped: it needs --reports, and --relay or ANTHROPIC_API_KEY.');
  // Relay folders are numbered, because a case's name would tell the model something.
  const results = await pLimit(AT_ONCE).map(readCases(reports, cases), (bug, index) =>
    attempt(bug, arm, relayFolder && join(relayFolder, String(index + 1))),
  );

  const dollars = (usd) => `$${usd.toFixed(3)}`;
  const average = (key) => mean(results.map((result) => result[key]));
  printTable(
    ['Bug', 'Solved', 'Verdict', 'Brain requests', 'Cost', 'Of which workers', 'Likely cost'],
    [
      ...results.map((r) => [
        r.name,
        r.solved ? 'yes' : 'no',
        r.outcome ?? '',
        r.requests,
        dollars(r.usd),
        dollars(r.workersUsd),
        dollars(r.likelyUsd),
      ]),
      [
        'Mean',
        `${results.filter((r) => r.solved).length} of ${results.length}`,
        '',
        average('requests').toFixed(1),
        ...['usd', 'workersUsd', 'likelyUsd'].map((key) => dollars(average(key))),
      ],
    ],
  );
  if (arm === 'fleet') {
    console.log(`\nMedian time to the first request: ${median(results.map((r) => r.firstRequestMs))} ms.`);
    console.log(
      `Runs that waited for a whole suite before their hunks opened: ${results.filter((r) => r.waitedForSuite).length}.`,
    );
  }
  if (relayFolder) console.log('\nAnswered by a model through the relay, tokens approximate, thinking not counted.');
}

async function attempt(bug, arm, relayFolder) {
  const home = mkdtempSync(join(tmpdir(), 'fleet-trial-'));
  const roots = [{ name: 'project', folder: join(bug.folder, 'project') }];
  if (relayFolder) mkdirSync(relayFolder, { recursive: true });
  const answer = relayFolder && relay(relayFolder);
  // A relayed model may be slow, and caching is taken to be perfect.
  const local = answer && (await startServer({ answer, now: () => 0 }));
  const { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url } = local?.env ?? process.env;
  const answers = { command: 'yes', moreTime: 'yes', stuck: bug.row === 'hang' ? 'yes' : 'no' };
  const host = hostFor({ roots, home, server: { key, url }, answers });

  const copy = new PrivateCopy(roots, home);
  const options = { signal: new AbortController().signal, timeLimitSeconds: 900 };
  const sync = () => copy.sync({ ...options, unsaved: new Map(), confirmLarge: async () => true });
  const work = arm === 'fleet' ? await withFleet(bug, host) : await alone();
  async function alone() {
    await sync();
    const env = { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url };
    const usages = await workAlone({
      manner: arm,
      model: FIRST_BRAIN,
      report: [
        bug.report,
        ...Object.entries(GIVEN).flatMap(([name, label]) => (bug[name] ? `${label}: ${bug[name]}` : [])),
      ].join('\n'),
      env,
      shell: (command) => copy.run(command, { ...options, timeLimitSeconds: SHELL_SECONDS }),
    });
    const { price } = host.models.describe(FIRST_BRAIN);
    return { bills: usages.map((usage) => ({ usage, price, isBrain: true })), files: [] };
  }
  await local?.close();
  answer?.close();

  if (arm === 'fleet') await sync();
  const { bills, files, story = '', ...facts } = work;
  const hidden = bug.hiddenTests.map((path) => [path, readFileSync(join(bug.folder, 'fixed', path))]);
  const judged = await copy.run(bug.judge, { ...options, files: new Map([...files, ...hidden]) });
  await copy.release();
  rmSync(home, { recursive: true, force: true });

  const result = {
    ...facts,
    name: bug.name,
    solved: judged.exitCode === 0,
    requests: bills.filter(({ isBrain }) => isBrain).length,
    usd: sum(bills.map(({ usage, price }) => costOf(usage, price))),
    workersUsd: sum(bills.map(({ usage, price, isBrain }) => (isBrain ? 0 : costOf(usage, price)))),
    likelyUsd: sum(bills.map(likelyCost)),
  };
  if (relayFolder) {
    writeFileSync(join(relayFolder, 'result.txt'), `${story}\n${judged.output}`);
    appendFileSync(
      join(relayFolder, '..', 'results.jsonl'),
      `${JSON.stringify({ ...result, bills: bills.map(({ usage, isBrain }) => ({ ...usage, isBrain })) })}\n`,
    );
  }
  return result;
}

function likelyCost({ usage, price }) {
  const scaled = Object.fromEntries(Object.entries(usage).map(([kind, tokens]) => [kind, tokens * LIKELY.tokens]));
  return costOf({ ...scaled, output: scaled.output + LIKELY.thinking }, price);
}

async function withFleet(bug, host) {
  const { report: problem, check, serve, good } = bug;
  const run = Run.start(
    { mode: 'fix', problem, check: check && { command: check }, serve, good },
    { brain: FIRST_BRAIN, budgetUsd: 5 },
    host,
  );
  const impatience = setInterval(
    () => run.view.proposal && Date.now() - run.view.command?.at > PATIENCE_MS && run.skipCheck(),
    1000,
  );
  await run.idle;
  clearInterval(impatience);
  const { log, view } = run;
  const proposal = run.proposals.at(-1);
  const opened = eventsOf(log, 'proposed')[0]?.at ?? Infinity;
  const early = eventsOf(log, 'proof')
    .filter(({ at }) => at <= opened)
    .flatMap(({ proof }) => proof.checks);
  return {
    outcome: view.status,
    firstRequestMs: eventsOf(log, 'requested')[0]?.at - view.startedAt,
    // A runner that Fleet does not know cannot be narrowed.
    waitedForSuite: early.some(
      ({ source, only, byExitStatus, after }) => source === 'project' && (!only || byExitStatus) && after,
    ),
    bills: eventsOf(log, 'replied').map(({ agent, usage }) => ({
      usage,
      price: log.state.agent(agent).model.price,
      isBrain: agent === 'brain',
    })),
    files: (proposal?.files ?? []).flatMap((file) => [
      ...(file.movedFrom ? [[file.movedFrom, null]] : []),
      [file.path, proposal.result(file)?.bytes ?? null],
    ]),
    story: runAsMarkdown(view),
  };
}
