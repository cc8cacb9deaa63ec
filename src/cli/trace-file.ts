import { createReadStream } from 'node:fs';
import { TextFile } from '../project/text-file';
import { messageOf, Refusal } from '../refusal';
import { MAX_INPUT_MB } from '../schemas/task';
import { progress } from './output';

/** A run of ASCII, with two characters taken for one. It is what UTF-8 looks like in a file that starts as UTF-16. */
const ASCII_IN_PAIRS = /[\u2020-\u7e7e]{16}/g;

/** The text of `--trace`. Says what is wrong with it, and refuses if the run would have nothing else to go on. */
export async function readTraceFile(file: string, hasMore: boolean): Promise<string> {
  const isInput = ['-', '/dev/stdin'].includes(file);
  const name = isInput ? 'Standard input' : file;
  // Read as a file, standard input could not be interrupted.
  const input = isInput ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 });
  const { text, encoding } = new TextFile(await bytesOf(input));
  const lineAt = (index: number): number => text.slice(0, index).split('\n').length;

  if (!/\S/.test(text)) {
    const empty = `${name} is empty. If the error went to standard error, add 2>&1 to the command that wrote it.`;
    if (!hasMore) throw new Refusal(empty);
    progress(empty);
  }
  for (const { 0: run, index } of encoding.startsWith('utf16') ? text.matchAll(ASCII_IN_PAIRS) : []) {
    if (/^(?=.* .* )[ -~]+$/.test(Buffer.from(run, 'utf16le').toString('latin1')))
      throw new Refusal(`${name} starts as UTF-16, and is not from line ${lineAt(index)}. Save all of it as UTF-8.`);
  }
  const lost = text.indexOf('\uFFFD');
  if (lost >= 0) {
    progress(
      `${name} is not valid ${encoding} from line ${lineAt(lost)}, so some characters are lost. To keep them, save it as UTF-8.`,
    );
  }
  return text;
}

async function bytesOf(input: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of input) {
      if ((size += chunk.length) > MAX_INPUT_MB * 2 ** 20)
        throw new Error(`it is over the limit of ${MAX_INPUT_MB} MB. Give the part around the error.`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Refusal(`Cannot read the trace: ${messageOf(error)}`);
  }
  return Buffer.concat(chunks);
}
