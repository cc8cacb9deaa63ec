import { isUtf8 } from 'node:buffer';
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { deflateSync } from 'node:zlib';
import { unifiedHunks } from './diff-text';

export interface FilePatch {
  path: string;
  movedFrom?: string;
  before?: Buffer;
  after?: Buffer;
}

/** A patch for `git apply` in `folder`. It is valid UTF-8 whatever the files' encodings are. */
export async function gitPatch(files: FilePatch[], folder: string): Promise<string> {
  // Git counts its own headers from the top of the repository, and silently skips what is not below the current folder.
  const prefix = (await askGit(folder, ['rev-parse', '--show-prefix'])) ?? '';
  let patch = '';
  for (const file of files) patch += await patchOne(file, folder, prefix);
  return patch;
}

async function patchOne(
  { path, movedFrom, before, after }: FilePatch,
  folder: string,
  prefix: string,
): Promise<string> {
  const [oldPath, newPath] = [prefix + (movedFrom ?? path), prefix + path];
  let header = `diff --git ${quote(`a/${oldPath}`)} ${quote(`b/${newPath}`)}\n`;
  if (!before) header += 'new file mode 100644\n';
  if (!after) header += 'deleted file mode 100644\n';
  if (movedFrom) header += `rename from ${quote(oldPath)}\nrename to ${quote(newPath)}\n`;

  // One character to a byte, and git's own idea of a line.
  const lines = (bytes?: Buffer): string[] => bytes?.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
  const hunks = Buffer.from(unifiedHunks(lines(before), lines(after), 3), 'latin1');
  if (!hunks.length) return header;
  if (!isUtf8(hunks) || hunks.includes(0)) {
    const content = after ?? Buffer.alloc(0);
    // Git knows the old file by what it would store, which may have other line endings.
    const stored = before && (await askGit(folder, ['hash-object', '--stdin', `--path=${movedFrom ?? path}`], before));
    return `${header}index ${stored ?? objectId(before)}..${objectId(after)}\nGIT binary patch\nliteral ${content.length}\n${base85Lines(deflateSync(content))}\n`;
  }
  const name = (side: string, exists?: Buffer): string =>
    exists ? quote(side) + (side.includes(' ') ? '\t' : '') : '/dev/null';
  return `${header}--- ${name(`a/${oldPath}`, before)}\n+++ ${name(`b/${newPath}`, after)}\n${hunks.toString()}`;
}

/** Git's one line, or undefined where there is no git or it has no answer. */
function askGit(cwd: string, args: string[], input?: Buffer): Promise<string | undefined> {
  const asking = promisify(execFile)('git', args, { cwd });
  asking.child.stdin?.on('error', () => undefined).end(input);
  return asking.then(
    ({ stdout }) => stdout.replace(/\n$/, ''),
    () => undefined,
  );
}

const quote = (path: string): string => (/["\\\t\n]/.test(path) ? JSON.stringify(path) : path);

const objectId = (bytes?: Buffer): string =>
  bytes ? createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex') : '0'.repeat(40);

const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BYTES_PER_LINE = 52;

/** Each line starts with its length as a letter, and has five digits for every four bytes. */
function base85Lines(bytes: Buffer): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += BYTES_PER_LINE) {
    const line = bytes.subarray(at, at + BYTES_PER_LINE);
    const padded = Buffer.concat([line], Math.ceil(line.length / 4) * 4);
    text += BASE85[9 + line.length];
    for (let word = 0; word < padded.length; word += 4) {
      for (let power = 4; power >= 0; power--) text += BASE85[Math.floor(padded.readUInt32BE(word) / 85 ** power) % 85];
    }
    text += '\n';
  }
  return text;
}
