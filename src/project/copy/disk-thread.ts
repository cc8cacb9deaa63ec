import { Worker } from 'node:worker_threads';
import { asset } from '../../assets';
import type { Jobs } from './worker';

type JobResult<Job extends keyof Jobs> = ReturnType<Jobs[Job]>;

/** Does long pieces of disk work, one at a time. The thread is kept, as starting one costs more than a small sync. */
export class DiskThread {
  private worker?: Worker;

  /** By the time this rejects, the thread has gone. The next job starts another. */
  async run<Job extends keyof Jobs>(
    job: Job,
    input: Parameters<Jobs[Job]>[0],
    signal?: AbortSignal,
    onProgress?: (moreFiles: number) => void,
  ): Promise<JobResult<Job>> {
    signal?.throwIfAborted();
    const worker = (this.worker ??= new Worker(asset('dist/copy-worker.cjs'), {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
    }));
    let stop = (): void => undefined;
    try {
      return await new Promise<JobResult<Job>>((resolve, reject) => {
        stop = () => reject(signal?.reason as Error);
        signal?.addEventListener('abort', stop);
        worker.on('message', (message: { files: number } | { result: JobResult<Job> }) =>
          'files' in message ? onProgress?.(message.files) : resolve(message.result),
        );
        worker.on('error', reject).ref();
        worker.postMessage({ job, input });
      });
    } catch (error) {
      await this.close();
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
      worker.removeAllListeners('message').removeAllListeners('error').unref();
    }
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    await worker?.terminate();
  }
}
