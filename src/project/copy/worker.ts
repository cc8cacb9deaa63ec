import { parentPort, workerData } from 'node:worker_threads';
import { remove } from '../disk';
import { Mirror, type MirrorJob } from './mirror';
import { measure } from './sources';

const jobs = {
  measure,
  remove,
  mirror: (job: MirrorJob) => new Mirror(job, (files) => parentPort?.postMessage({ files })).run(),
};
export type Jobs = typeof jobs;

const { job, input } = workerData as { job: keyof Jobs; input: never };
parentPort?.postMessage({ result: jobs[job](input) });
