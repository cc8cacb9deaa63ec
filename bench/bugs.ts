import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(tmpdir(), 'fleet-bench-bugs');

/**
 * The cases of a folder of real bugs: each one's case.json, with its `name` and the `folder` of a project that shows it.
 * The folder's own prepare.mjs lays a project out, once. Copy it before changing it.
 */
export function prepareBugs(bugs) {
  const names = readdirSync(bugs).filter((name) => existsSync(join(bugs, name, 'case.json')));
  return names.sort().map((name) => {
    const bug = { ...JSON.parse(readFileSync(join(bugs, name, 'case.json'), 'utf8')), name };
    return { ...bug, folder: layOut(bugs, bug, 'buggy') };
  });
}

/** The folder of a case's project, in the release that has the bug or the one that fixed it. */
export function layOut(bugs, bug, release: 'buggy' | 'fixed') {
  const folder = join(CACHE, `${bug.name}-${bug[release]}`);
  if (!existsSync(folder)) {
    const unfinished = `${folder}.unfinished`;
    rmSync(unfinished, { recursive: true, force: true });
    const args = [join(bugs, bug.name), unfinished, ...(release === 'fixed' ? ['--fixed'] : [])];
    execFileSync(process.execPath, [join(bugs, 'prepare.mjs'), ...args], { stdio: 'pipe' });
    renameSync(unfinished, folder);
  }
  return folder;
}

/** Whether a range of lines touches any that upstream's fix changed. */
export const touchesFix = ({ fixSites }, { file, startLine, endLine }) =>
  fixSites.some((site) => site.file === file && site.startLine <= endLine && startLine <= site.endLine);
