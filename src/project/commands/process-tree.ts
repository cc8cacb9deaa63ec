import { execFile, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, constants, openSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { promisify } from 'node:util';
import { forCmd } from './powershell';
import { isWindows, posixShell } from './shell';

/** A shell command with no input, and everything that it starts. */
export interface ProcessTree {
  /** The shell's exit code, or null after a signal. Rejects when the shell cannot start. */
  exited: Promise<number | null>;
  /** These end when the last process lets go of them. */
  output: Readable[];
  kill(): Promise<void>;
}

export interface SpawnContext {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The words that go before the shell, to start it in a sandbox. */
  launcher?: string[];
}

type OnOutput = (text: string) => void;

export const startTree = (command: string, context: SpawnContext, onOutput: OnOutput): Promise<ProcessTree> =>
  isWindows() ? Promise.resolve(startOnWindows(command, context, onOutput)) : startOnPosix(command, context, onOutput);

const systemTools = (): NodeJS.ProcessEnv => ({ PATH: `/usr/bin:/bin:${process.env.PATH}` });

/**
 * Waits for its input to close, which happens even when Fleet is killed outright. Then it ends the command's
 * process group, and those that left the group but still carry the command's mark in their environment.
 */
const REAPER = `
read group mark || exit
read _
kill -KILL -"$group"
kill -KILL $(if [ -d /proc/self ]; then grep -lsF "$mark" /proc/[0-9]*/environ | cut -d/ -f3
else ps -AEww -o pid=,command= | awk -v mark="$mark=" 'index($0, mark "1") { print $1 }'
fi)`;

const ONE_STREAM = ['/bin/sh', '-c', 'exec "$@" 2>&1', 'sh'];

async function startOnPosix(
  command: string,
  { cwd, env, launcher = [] }: SpawnContext,
  onOutput: OnOutput,
): Promise<ProcessTree> {
  // On macOS a named pipe can hang its reader, and Node's own sockets take `> /dev/stderr` there.
  const pipe = process.platform === 'darwin' ? undefined : await openPipe(onOutput);
  const mark = `FLEET_COMMAND_${randomBytes(8).toString('hex')}`;
  const reaper = spawn('/bin/sh', ['-c', REAPER], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: systemTools(),
  });
  const reaped = exitOf(reaper).catch(() => null);
  reaper.stdin.on('error', () => undefined);
  const kill = async (): Promise<void> => {
    reaper.stdin.end();
    await reaped;
  };
  const output: Readable[] = pipe ? [pipe.reader] : [];
  const run = async (): Promise<number | null> => {
    const [program, ...args] = [...(pipe ? [] : ONE_STREAM), ...launcher, posixShell(), '-c', command];
    const child = spawn(program, args, {
      cwd,
      env: { ...env, [mark]: '1' },
      detached: true,
      stdio: ['ignore', pipe?.writer ?? 'pipe', pipe?.writer ?? 'ignore'],
    });
    if (child.stdout) output.push(child.stdout.setEncoding('utf8').on('data', onOutput));
    if (child.pid) reaper.stdin.write(`${child.pid} ${mark}\n`);
    return exitOf(child);
  };
  const exited = run();
  if (pipe) closeSync(pipe.writer);
  return { exited, output, kill };
}

/** One real pipe keeps both streams in order. Node's own are sockets, on which `> /dev/stderr` fails. */
async function openPipe(onOutput: OnOutput): Promise<{ reader: Readable; writer: number }> {
  const folder = await mkdtemp(join(tmpdir(), 'fleet-'));
  try {
    const pipe = join(folder, 'output');
    await promisify(execFile)('mkfifo', [pipe], { env: systemTools() });
    const fd = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
    return { writer: openSync(pipe, constants.O_WRONLY), reader: readText(fd, onOutput) };
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Reads into one buffer, so that a flood of output leaves no heap of them to collect. */
function readText(fd: number, onOutput: OnOutput): Readable {
  const [buffer, decoder] = [Buffer.allocUnsafe(32 * 1024), new StringDecoder()];
  const callback = (length: number): void => onOutput(decoder.write(buffer.subarray(0, length)));
  const options = { fd, writable: false, onread: { buffer, callback } };
  return new Socket(options).resume();
}

function startOnWindows(command: string, context: SpawnContext, onOutput: OnOutput): ProcessTree {
  const { line, variables } = forCmd(command);
  // Programs write in the console's code page, and Python in the system's.
  const env = { PYTHONIOENCODING: 'utf-8', ...context.env, ...variables };
  const child = spawn(`chcp 65001 >nul & ${line}`, {
    cwd: context.cwd,
    env,
    shell: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const taskkill = ['/pid', String(child.pid), '/t', '/f'];
  const killOnExit = (): void => void spawnSync('taskkill', taskkill, { windowsHide: true });
  process.once('exit', killOnExit);
  return {
    exited: exitOf(child),
    output: [child.stdout, child.stderr].map((stream) => stream.setEncoding('utf8').on('data', onOutput)),
    async kill() {
      process.off('exit', killOnExit);
      // Once the shell has gone, its number may belong to another program.
      if (child.exitCode === null) await exitOf(spawn('taskkill', taskkill, { windowsHide: true, stdio: 'ignore' }));
    },
  };
}

const exitOf = async (child: ChildProcess): Promise<number | null> => (await once(child, 'exit'))[0] as number | null;
