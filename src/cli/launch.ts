#!/usr/bin/env node
// The `fleet` command. It runs the bundle of main.ts, and spares it being compiled at every start.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { fleetHome } from '../project/home';
import { compileWithCache } from './code-cache';

/** The build fills this in. Its name changes with its content. */
declare const BUNDLE: string;

const ALWAYS_NEEDED =
  'assert child_process crypto fs/promises http2 perf_hooks readline stream/consumers stream/web timers/promises tty worker_threads zlib';

const file = join(import.meta.dirname, BUNDLE);
const load = createRequire(file);
// These come first, because V8 refuses Node's own precompiled code once a flag has changed.
for (const name of ALWAYS_NEEDED.split(' ')) load(`node:${name}`);
// Fleet mostly waits. V8's optimising compilers and a roomy heap would take much memory, and save no time.
setFlagsFromString('--liftoff-only --no-opt --optimize-for-size');

compileWithCache(file, join(fleetHome(), 'code'))(load, file, import.meta.dirname);
