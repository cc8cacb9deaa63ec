import { mkdtempSync, readdirSync, readFileSync, rmSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readTrace } from '../src/evidence/trace';
import { Project } from '../src/project/project';

const MB = 2 ** 20;
const MANY_FILES = 50_000;

const fileAt = (index) =>
  `src/area${index % 50}/part${Math.floor(index / 500)}/${['index', 'util'][index % 500] ?? `file${index}`}.js`;
const frame = (index, line) => `    at step (/srv/app/${fileAt(index)}:${line}:5)\n`;

function fill(size, piece) {
  const pieces = [];
  for (let length = 0; length < size; length += pieces.at(-1).length) pieces.push(piece(pieces.length));
  return pieces.join('');
}

const logEntry = (index) =>
  index % 100 === 50
    ? `TypeError: no order ${index}\n${frame(index % 97, 3)}${frame(0, 9)}    at run (node:internal/timers:581:17)\n`
    : `2025-03-14T12:30:45.${index % 1000}Z INFO GET /orders/${index} from 10.0.0.${index % 250}:443 took ${index % 90} ms\n`;

/** Each makes an input of a share of its full size. */
const INPUTS = {
  '10 MB log': (share) => fill(10 * MB * share, logEntry),
  '10,000-frame recursion': (share) =>
    `RangeError: too deep\n${Array.from({ length: 10_000 * share }, (_, index) => frame(index % 3, 7)).join('')}`,
  '10 MB minified line': (share) =>
    `/srv/app/${fileAt(0)}:1\n${fill(10 * MB * share, (index) => `function f${index}(a){return a.b(1)?{c:2}:"d"};`)}\n\nTypeError: no b\n${frame(0, 1)}`,
};

async function inProject(files, content, use) {
  const folder = mkdtempSync(join(tmpdir(), 'fleet-bench-'));
  try {
    for (const file of files) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), content);
    }
    return await use(() => Project.open([{ name: 'project', folder }]));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function wrongCases(traces, names) {
  const summary = ({ frames, origin }) =>
    JSON.stringify([origin?.file, origin?.line, frames.map(({ file, line }) => `${file}:${line}`).sort()]);
  const wrong = [];
  for (const name of names) {
    const expected = JSON.parse(readFileSync(join(traces, name, 'expected.json'), 'utf8'));
    const text = readFileSync(join(traces, name, 'trace.txt'), 'utf8');
    const trace = await inProject(expected.files, '\n'.repeat(2000), async (open) => readTrace(text, await open()));
    if (summary(trace) !== summary(expected)) wrong.push(name);
  }
  return wrong;
}

/** The best of three, each listing the project afresh. */
async function time(text, open) {
  let best = { ms: Infinity, size: 0 };
  for (let attempt = 0; attempt < 3; attempt++) {
    const project = await open();
    const start = performance.now();
    const trace = await readTrace(text, project);
    best = { ms: Math.min(best.ms, performance.now() - start), size: trace.text.length };
  }
  return best;
}

async function timeAll(fileCount, shares) {
  const files = Array.from({ length: fileCount }, (_, index) => fileAt(index));
  return inProject(files, '', async (open) => {
    const results = {};
    for (const [name, make] of Object.entries(INPUTS)) {
      results[name] = [];
      for (const share of shares) results[name].push(await time(make(share), open));
    }
    return results;
  });
}

export async function run({ traces }: { traces?: string }) {
  if (traces) {
    const names = readdirSync(traces, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? entry.name : [],
    );
    const wrong = await wrongCases(traces, names);
    const misses = wrong.length > 0 ? ` Wrong: ${wrong.join(', ')}.` : '';
    console.log(`Traces read exactly: ${names.length - wrong.length} of ${names.length}.${misses}\n`);
  }

  const small = await timeAll(100, [0.1, 1]);
  const large = await timeAll(MANY_FILES, [1]);
  const ms = (result) => `${Math.round(result.ms)} ms`;
  console.log(
    '| Input | A tenth of it | All of it | Ratio (linear is at most 10) | With 50,000 files | Characters kept |',
  );
  console.log('|---|--:|--:|--:|--:|--:|');
  for (const [name, [tenth, whole]] of Object.entries(small)) {
    const ratio = (whole.ms / tenth.ms).toFixed(1);
    console.log(`| ${name} | ${ms(tenth)} | ${ms(whole)} | ${ratio} | ${ms(large[name][0])} | ${whole.size} |`);
  }
}
