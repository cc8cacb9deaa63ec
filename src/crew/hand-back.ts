import { describeProof } from '../brain/review';
import type { Job } from '../round/job';
import type { Proof } from '../schemas/documents';
import type { WorkerReport } from './supervise';

/** A failed check goes to the worker whose file it names first, else to the last one to finish (R15). */
export async function handBack(
  job: Job,
  proof: Proof,
  reports: WorkerReport[],
): Promise<{ worker: string; text: string }> {
  const failure = await describeProof(job, proof);
  const [named] = job.round.log
    .all('edited')
    .filter(({ agent }) => reports.some(({ worker }) => worker === agent))
    .flatMap(({ agent, files }) => files.map(({ path }) => ({ agent, at: failure.indexOf(path) })))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  return {
    worker: named?.agent ?? reports.at(-1)!.worker,
    text: `${failure}\n\nMend it if it comes from your work. If the brief itself is at fault, say so and change nothing.`,
  };
}
