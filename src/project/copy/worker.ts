import { parentPort } from 'node:worker_threads';
import { remove } from '../disk';
import { Mirror, type MirrorJob } from './mirror';
import { measure } from './sources';

const jobs = {
  measure,
  remove,
  mirror: (job: MirrorJob) => new Mirror(job, (files) => parentPort?.postMessage({ files })).run(),
  restore: ({ baseline, ...job }: MirrorJob & { baseline: Uint8Array }) =>
    new Mirror(job, () => undefined).restore(baseline),
};
export type Jobs = typeof jobs;

parentPort?.on('message', ({ job, input }: { job: keyof Jobs; input: never }) =>
  parentPort?.postMessage({ result: jobs[job](input) }),
);
