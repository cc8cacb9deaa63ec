#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { untilAborted } from '../abort';
import { dispatch } from './commands';
import { listenForInterrupts } from './interrupts';
import { EXIT, failure, print } from './output';

// Optimising the grammars' WebAssembly would take a third of Fleet's memory, for code that runs for milliseconds.
setFlagsFromString('--liftoff-only');
// The run goes on when nobody reads its progress, and `print` answers for the result.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

const args = process.argv.slice(2);
const { stop, giveUp } = listenForInterrupts();
const result = await untilAborted(dispatch(args, stop), giveUp).catch((error: unknown) =>
  failure(stop.aborted ? stop.reason : error, stop.aborted ? 'stopped' : 'failed', args.includes('evidence')),
);
process.exitCode = await print(result, args.includes('--json'));
if (stop.aborted) process.exit(EXIT.interrupted);
