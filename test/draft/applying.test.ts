import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { Draft } from '../../src/draft/draft';
import { gitPatch } from '../../src/draft/patch';
import { Proposal } from '../../src/draft/proposal';
import { TextFile } from '../../src/project/text-file';
import { propose } from '../../src/round/propose';
import { RunLog } from '../../src/runs/log';
import { repository, sh } from '../project/shell';
import { lastEvent } from '../support/events';
import { tempFolder } from '../support/folders';

/** The proposal that turns one file into another. */
function proposalOf(folder, base: TextFile, result: TextFile) {
  const log = new RunLog(folder);
  log.append('taken', { file: { path: 'f', encoding: base.encoding, blob: log.store(base.bytes) } });
  log.append('edited', { agent: 'brain', files: [{ path: 'f', blob: log.store(result.bytes), reasons: [] }] });
  propose(new Draft(log, undefined));
  const proposal = new Proposal(log, lastEvent(log, 'proposed').files);
  return { log, proposal, file: proposal.files[0] };
}

const gitApply = async (folder, changes) => sh(folder, 'git apply', await gitPatch(changes, folder));

// Few distinct lines, so that look-alikes are everywhere.
const line = fc
  .tuple(fc.constantFrom('a', 'b', '', '}', 'é', '-- x'), fc.constantFrom('\n', '\n', '\r\n'))
  .map((parts) => parts.join(''));
const text = fc
  .tuple(fc.array(line, { maxLength: 25 }), fc.constantFrom('', 'a'))
  .map(([lines, last]) => lines.join('') + last);
const coding = fc.constantFrom(['utf8', false], ['utf8', true], ['utf16le', true], ['gbk', false], ['iso88591', false]);
const files = fc
  .tuple(text, text, coding)
  .filter(([before, after]) => before !== after)
  .map(([before, after, [encoding, addBOM]]) =>
    [before, after].map((each) => new TextFile(Buffer.from(iconv.encode(each, encoding, { addBOM })), encoding)),
  );

test('any subset of hunks, accepted in any order, gives the expected bytes, and reverts to the original', () => {
  const folder = tempFolder();
  fc.assert(
    fc.property(files, fc.gen(), ([base, result], pick) => {
      const { log, proposal, file } = proposalOf(folder, base, result);
      const chosen = pick(fc.shuffledSubarray, file.hunks);
      let current = base;
      for (const hunk of chosen) {
        current = proposal.apply(file, [hunk], current).result;
        log.append('decided', { hunks: [hunk.id], state: 'accepted' });
      }
      const expected = [...base.rawLines];
      for (const { start, removed, resultStart, added } of chosen.toSorted((a, b) => b.start - a.start)) {
        expected.splice(start, removed, ...result.rawLines.slice(resultStart, resultStart + added));
      }
      expect(current.bytes).toEqual(base.withRawLines(expected).bytes);
      expect(proposal.apply(file, proposal.hunksIn(file, 'pending'), current).result.bytes).toEqual(result.bytes);
      expect(proposal.revert(file, chosen, current).result.bytes).toEqual(base.bytes);
    }),
    { seed: 4, numRuns: 400 },
  );
});

test("the command line's patch gives the same bytes through git apply", async () => {
  await fc.assert(
    fc.asyncProperty(files, async ([base, result]) => {
      const path = '我的 文件/a b.txt';
      const folder = tempFolder({ [path]: base.bytes });
      await gitApply(folder, [{ path, before: base.bytes, after: result.bytes }]);
      expect(readFileSync(join(folder, path))).toEqual(result.bytes);
    }),
    { seed: 4, numRuns: 60 },
  );
});

test.for([
  ['top\n'.repeat(9), `\n${'end\n'.repeat(9)}`],
  ['', ''],
])('a rewrite too large to compare line by line is one hunk, which applies', async ([head, tail]) => {
  const [before, after] = ['old', 'new'].map((word) =>
    Buffer.from(head + Array.from({ length: 2000 }, (_, n) => word + n).join('\r\n') + tail),
  );
  const folder = tempFolder({ f: before });
  const patch = await gitPatch([{ path: 'f', before, after }], folder);
  expect(patch.match(/^@@.*/gm)).toEqual([head ? '@@ -7,2006 +7,2006 @@' : '@@ -1,2000 +1,2000 @@']);
  sh(folder, 'git apply', patch);
  expect(readFileSync(join(folder, 'f')).equals(after)).toBe(true);
});

test('the patch creates, deletes and moves files, also from a folder below the top of a repository', async () => {
  const top = repository({
    ' 应用/old name.sh': 'a\nb\n',
    ' 应用/same': 'same\n',
    ' 应用/gone': 'x\n',
    ' 应用/gone.bin': Buffer.of(0, 255),
  });
  const bytes = (content) => Buffer.from(content);
  const changes = [
    { path: 'new name.sh', movedFrom: 'old name.sh', before: bytes('a\nb\n'), after: bytes('a\nc\n') },
    { path: 'lib/same', movedFrom: 'same', before: bytes('same\n'), after: bytes('same\n') },
    { path: 'gone', before: bytes('x\n') },
    { path: 'gone.bin', before: Buffer.of(0, 255) },
    { path: 'lib/empty', after: bytes('') },
    { path: 'lib/new', after: bytes('new') },
  ];
  const app = join(top, ' 应用');
  await gitApply(app, changes);
  for (const { path, movedFrom, after } of changes) {
    expect(existsSync(join(app, path)) ? readFileSync(join(app, path)) : undefined).toEqual(after);
    if (movedFrom) expect(existsSync(join(app, movedFrom))).toBe(false);
  }
});

test.for(['git config core.autocrlf true', 'git config core.autocrlf input', 'echo "* text" >.gitattributes'])(
  'the patch keeps CRLF where git converts line endings (%s)',
  async (setUp) => {
    const changes = ['utf8', 'gbk', 'utf16le'].map((path) => {
      const [before, after] = [1, 2].map((value) => Buffer.from(iconv.encode(`// 中\r\nx = ${value}\r\n`, path)));
      return { path, before, after };
    });
    const folder = tempFolder(Object.fromEntries(changes.map(({ path, before }) => [path, before])));
    sh(folder, `git init -q && ${setUp} && git add -A`);
    await gitApply(folder, changes);
    for (const { path, after } of changes) expect(readFileSync(join(folder, path))).toEqual(after);
  },
);

test("where the user has edited meanwhile, hunks that fit follow their lines, and the user's text is never overwritten", () => {
  const file = (content) => new TextFile(Buffer.from(content));
  const { proposal, file: proposed } = proposalOf(
    tempFolder(),
    file('one\nkeep\ntwo\nstay\nthree\n'),
    file('1\nkeep\n2\nstay\n3\n'),
  );
  const { hunks, result } = proposal.apply(proposed, proposed.hunks, file('new\none\nkeep\nmine\nstay\nthree\n'));
  expect(hunks.map(({ line, fits }) => [line, fits])).toEqual([
    [1, true],
    [3, false],
    [5, true],
  ]);
  expect(result.text).toBe('new\n1\nkeep\nmine\nstay\n3\n');
});
