import { Worker } from 'node:worker_threads';
import { asset } from '../../assets';
import type { Jobs } from './worker';

type JobResult<Job extends keyof Jobs> = ReturnType<Jobs[Job]>;

/** Does a long piece of disk work on a thread of its own. By the time this settles, the thread has gone. */
export async function offThread<Job extends keyof Jobs>(
  job: Job,
  input: Parameters<Jobs[Job]>[0],
  signal?: AbortSignal,
  onProgress?: (moreFiles: number) => void,
): Promise<JobResult<Job>> {
  signal?.throwIfAborted();
  const worker = new Worker(asset('dist/copy-worker.cjs'), {
    workerData: { job, input },
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 3 },
  });
  let stop = (): void => undefined;
  try {
    return await new Promise<JobResult<Job>>((resolve, reject) => {
      stop = () => reject(signal?.reason as Error);
      signal?.addEventListener('abort', stop);
      worker.on('message', (message: { files: number } | { result: JobResult<Job> }) =>
        'files' in message ? onProgress?.(message.files) : resolve(message.result),
      );
      worker.on('error', reject);
    });
  } finally {
    signal?.removeEventListener('abort', stop);
    await worker.terminate();
  }
}
