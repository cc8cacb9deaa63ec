// Tests that run a build of the code say nothing of a change until it has been built again.
import { isCode } from '../../project/fingerprint';
import type { Check } from '../../schemas/proof';
import type { ChangedFile } from '../change/change';
import type { CheckFacts, CheckRun } from './facts';

export const isBuild = ({ source, command }: Check): boolean =>
  source === 'gate' && /\b(build|compile)\b/.test(command);

/** The run read a build of this file that neither Fleet nor the command had made anew. */
const readsOldBuild = ({ builtInto }: ChangedFile, { usage, followsBuild }: CheckRun): boolean =>
  !followsBuild &&
  builtInto.some((path) => usage!.read.includes(path)) &&
  !builtInto.some((path) => usage!.rewritten.includes(path));

/** The changed files of which a check may have used an old build: it read one, or it never read the file. */
export function staleIn(files: ChangedFile[], { check, after: [run] }: CheckFacts): ChangedFile[] {
  if (!run?.started || !run.usage) return [];
  const isUnread = ({ path, isBuilt }: ChangedFile): boolean =>
    isBuilt && check.source === 'project' && !run.usage!.read.includes(path);
  return files.filter(
    (file) =>
      (file.mustLoad || (file.role === 'code' && isCode(file.path))) && (readsOldBuild(file, run) || isUnread(file)),
  );
}

/** Those that stand in the way of a proof. A few chosen tests may well have no use for a file, and none has for its types. */
export const ranOldBuild = (files: ChangedFile[], facts: CheckFacts): ChangedFile[] =>
  staleIn(files, facts).filter(
    (file) =>
      file.mustLoad &&
      ['project', 'user'].includes(facts.check.source) &&
      (!facts.check.only || readsOldBuild(file, facts.after[0]!)),
  );

/** A run of tests, as one with the builds that went before it in the same copy. */
export function afterBuilds(run: CheckRun, builds: CheckRun[]): CheckRun {
  const all = (key: 'read' | 'rewritten'): string[] => [...builds, run].flatMap(({ usage }) => usage?.[key] ?? []);
  const usage = builds[0]?.usage && { read: all('read'), rewritten: all('rewritten') };
  return builds.length ? { ...run, usage, followsBuild: true } : run;
}
