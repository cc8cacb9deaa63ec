// `go test -exec` hands over a test binary. A profile covers a whole process, so each chosen test gets one of its own.
const { spawnSync } = require('node:child_process');
const { appendFileSync, existsSync, readFileSync, rmSync } = require('node:fs');
const { basename, dirname, join, resolve } = require('node:path');

delete process.env.ELECTRON_RUN_AS_NODE;
const plan = JSON.parse(process.env.FLEET_PROBE);
const folders = JSON.parse(process.env.FLEET_GO_FOLDERS);
// In a shared folder of counters, each run's would be added to the next one's.
const [binary, ...args] = process.argv.slice(2).filter((argument) => !argument.startsWith('-test.gocoverdir='));
const BLOCK = /^((.+):(\d+)\.(\d+),(\d+)\.\d+) [1-9]\d* ([1-9]\d*)$/gm;

/** The exit status, and the blocks that ran by their place. */
function profile(filter, stdio) {
  const file = join(plan.records, `${process.pid}.cover`);
  const own = [`-test.coverprofile=${file}`, ...(filter ? [`-test.run=${filter}`] : [])];
  // The last of a repeated flag wins, but none is read after a bare argument.
  const bare = args.findIndex((argument) => !argument.startsWith('-test.'));
  const { status } = spawnSync(binary, args.toSpliced(bare < 0 ? args.length : bare, 0, ...own), { stdio });
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  rmSync(file, { force: true });
  const blocks = [...text.matchAll(BLOCK)].map(([, place, path, ...numbers]) => [
    place,
    [path, ...numbers.map(Number)],
  ]);
  return { status: status ?? 1, blocks: new Map(blocks) };
}

const atStart = profile('^$', 'ignore').blocks;
for (const test of plan.titles.length ? new Set(plan.titles) : [undefined]) {
  const { status, blocks } = profile(test && `^${test}$`, 'inherit');
  process.exitCode ||= status;
  const functions = [...blocks].flatMap(([place, [path, startLine, column, endLine, count]]) => {
    if (count <= atStart.get(place)?.at(-1)) return [];
    const lines = Array.from({ length: endLine - startLine + 1 }, (_, row) => [startLine + row, row ? 0 : column]);
    return { file: resolve(folders[dirname(path)] ?? dirname(path), basename(path)), startLine, endLine, steps: lines };
  });
  appendFileSync(join(plan.records, `go-${process.pid}.jsonl`), `${JSON.stringify({ test, functions })}\n`);
}
