import { t } from '@vscode/l10n';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { asset } from '../assets';
import { Refusal } from '../refusal';
import type { Extraction } from './pdf-worker';

const TIME_LIMIT_MS = 120_000;

export const isPdf = (name: string): boolean => /\.pdf$/i.test(name);

/** The page that holds a line of `pdfText`. */
export const pageAt = (lines: string[], line: number): string =>
  lines
    .slice(0, line)
    .flatMap((text) => /^\[page (\d+)\]$/.exec(text)?.[1] ?? [])
    .at(-1) ?? '1';

const oneAtATime = pLimit(1);
let worker: Worker | undefined;

export async function pdfText(bytes: Uint8Array, signal: AbortSignal): Promise<string> {
  const extraction = await oneAtATime(extract, bytes, signal);
  if ('problem' in extraction) throw new Refusal(extraction.problem);
  if (!extraction.pages.some((page) => page.trim())) throw new Refusal(t('it has no text, as with a scan'));
  return extraction.pages.map((page, index) => `[page ${index + 1}]\n${page}`).join('\n');
}

/** The thread is kept while more documents wait for it. */
async function extract(bytes: Uint8Array, signal: AbortSignal): Promise<Extraction> {
  let extraction: Extraction | undefined;
  try {
    signal.throwIfAborted();
    worker ??= new Worker(asset('dist/pdf-worker.cjs'));
    worker.postMessage(new Uint8Array(bytes));
    [extraction] = (await once(worker, 'message', {
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_MS)]),
    })) as [Extraction];
    return extraction;
  } finally {
    if (!extraction || !oneAtATime.pendingCount) {
      void worker?.terminate();
      worker = undefined;
    }
  }
}
