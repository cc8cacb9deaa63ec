import { untilAborted } from '../abort';
import { dispatch } from './commands';
import { listenForInterrupts } from './interrupts';
import { EXIT, failure, print } from './output';

async function main(args: string[]): Promise<void> {
  const { stop, giveUp } = listenForInterrupts();
  const result = await untilAborted(dispatch(args, stop), giveUp).catch((error: unknown) =>
    failure(stop.aborted ? stop.reason : error, stop.aborted ? 'stopped' : 'failed', args.includes('evidence')),
  );
  process.exitCode = await print(result, args.includes('--json'));
  if (stop.aborted) process.exit(EXIT.interrupted);
}

// The run goes on when nobody reads its progress, and `print` answers for the result.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
void main(process.argv.slice(2));
