// PDF.js is large, works in long stretches and adds globals, so it has a thread and a bundle of its own.
import { parentPort } from 'node:worker_threads';
import { extractText, getDocumentProxy } from 'unpdf';
import { messageOf } from '../refusal';

export type Extraction = { pages: string[] } | { problem: string };

async function extract(bytes: Uint8Array): Promise<Extraction> {
  try {
    const document = await getDocumentProxy(bytes, { verbosity: 0 });
    return { pages: (await extractText(document).finally(() => document.loadingTask.destroy())).text };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

parentPort!.on('message', (bytes: Uint8Array) => void extract(bytes).then((result) => parentPort!.postMessage(result)));
