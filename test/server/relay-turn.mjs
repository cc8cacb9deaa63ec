// Plays one turn of a relayed conversation: stores an answer if one is given, then prints what comes next.
// Given a folder that holds many conversations, it plays them all, oldest request first.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 9 * 60_000;
const POLL_MS = 100;

const [folder, flag, ...extra] = process.argv.slice(2);
const file = (turn, kind) => join(folder, `${turn}.${kind}.txt`);
const hasEnded = (conversation) => ['.', '..'].some((place) => existsSync(join(conversation, place, 'done')));
const isOver = () => hasEnded(folder);

function fail(message) {
  console.error(message);
  process.exit(2);
}

function oldestUnanswered() {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : [];
  const askedAt = (turn) => statSync(file(turn, 'request')).mtimeMs;
  return names
    .flatMap((name) => name.match(/^.*\d(?=\.request\.txt$)/) ?? [])
    .filter((turn) => !existsSync(file(turn, 'answer')) && !hasEnded(join(folder, dirname(turn))))
    .sort((a, b) => askedAt(a) - askedAt(b))[0];
}

function store(answer) {
  const turn = oldestUnanswered() ?? fail('No request is waiting for an answer. Run this again without --answer.');
  rmSync(file(turn, 'error'), { force: true });
  writeFileSync(file(turn, 'part'), answer);
  renameSync(file(turn, 'part'), file(turn, 'answer'));
  return turn;
}

async function next(answered) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    if (isOver()) return 'The conversation is over.';
    const turn = oldestUnanswered();
    if (!turn) continue;
    const heading = dirname(turn) === '.' ? '' : `##### ${file(turn, 'request')}`;
    const request = turn === answered ? '' : readFileSync(file(turn, 'request'), 'utf8');
    const error = existsSync(file(turn, 'error')) ? readFileSync(file(turn, 'error'), 'utf8') : '';
    if (request || error) return [heading, request, error].filter(Boolean).join('\n');
  }
  return 'No request has come yet. Run this again without --answer to go on waiting.';
}

if (!folder || folder.startsWith('--') || (flag && flag !== '--answer') || extra.length) {
  fail('Usage: node relay-turn.mjs FOLDER [--answer < text]');
}
console.log(await next(flag && !isOver() ? store(await text(process.stdin)) : undefined));
