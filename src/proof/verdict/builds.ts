// Tests that run a build of the code say nothing of a change until it has been built again.
import { isCode } from '../../project/fingerprint';
import type { Check } from '../../schemas/proof';
import type { ChangedFile } from '../change/change';
import type { CheckFacts, CheckRun } from './facts';

export const isBuild = ({ source, command }: Check): boolean =>
  source === 'gate' && /\b(build|compile)\b/.test(command);

/** The changed files whose built twin a run may have used: it never read them, or it imports a build that it did not make. */
export function staleIn(files: ChangedFile[], { check, after: [run] }: CheckFacts): ChangedFile[] {
  if (!run?.started || !run.usage) return [];
  const isUnread = (path: string): boolean => check.source === 'project' && !run.usage!.read.includes(path);
  const mayHaveBuilt = run.followsBuild || run.results.some(({ kind }) => kind === 'step');
  return files.filter(
    ({ path, role, mustLoad, isBuilt, buildTests = [] }) =>
      (mustLoad || (role === 'code' && isCode(path))) &&
      isBuilt &&
      (isUnread(path) || (!mayHaveBuilt && run.results.some(({ file }) => buildTests.includes(file!)))),
  );
}

/** Only a whole suite is held to that. A few chosen tests may well have no use for a file, and none has for its types. */
export const ranOldBuild = (files: ChangedFile[], facts: CheckFacts): ChangedFile[] =>
  ['project', 'user'].includes(facts.check.source) && !facts.check.only
    ? staleIn(files, facts).filter(({ mustLoad }) => mustLoad)
    : [];

/** A run of tests, as one with the builds that went before it in the same copy. */
export function afterBuilds(run: CheckRun, builds: CheckRun[]): CheckRun {
  const all = (key: 'read' | 'rewritten'): string[] => [...builds, run].flatMap(({ usage }) => usage?.[key] ?? []);
  const usage = builds[0]?.usage && { read: all('read'), rewritten: all('rewritten') };
  return builds.length ? { ...run, usage, followsBuild: true } : run;
}
