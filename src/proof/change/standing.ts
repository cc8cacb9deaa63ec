import { hashFiles, digestWithout } from '../../project/fingerprint';
import type { Project } from '../../project/project';
import { isTestFile } from '../../runners/test-files';
import { digest, type RunLog } from '../../runs/log';
import { versionsOf } from './versions';

/** The project's files that a verdict depends on, besides those that the change touches. */
export const hashProject = (project: Project): Promise<Map<string, string>> => hashFiles(project, isTestFile);

export const digestProject = async (project: Project): Promise<string> => digestWithout(await hashProject(project), []);

/** A verdict belongs to exact bytes. This finds the latest proof of what is accepted or waiting now, if there is one. */
export async function coveringProof(log: RunLog, project: Project): Promise<number | undefined> {
  const { proofs } = log.state;
  if (!proofs.length) return undefined;
  // This runs as the user types, and what they type is not the run's to store.
  const typed = new Map<string, Buffer>();
  const blobs = {
    store(bytes: Buffer): string {
      const name = digest(bytes);
      typed.set(name, bytes);
      return name;
    },
    blob: (name: string): Buffer => typed.get(name) ?? log.blob(name),
  };
  const [files, hashes] = await Promise.all([versionsOf(log, project, undefined, blobs), hashProject(project)]);
  const index = proofs.findLastIndex(
    ({ covers, rest }) =>
      Object.keys(covers).length === files.length &&
      files.every(({ path, result }) => covers[path] === result) &&
      (!rest || rest === digestWithout(hashes, Object.keys(covers))),
  );
  return index < 0 ? undefined : index;
}
