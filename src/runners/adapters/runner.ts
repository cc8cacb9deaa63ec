import type { Reporter } from './reporter';

/** All that Fleet knows of one test runner. What an adapter leaves out, Fleet does without. */
export interface Runner {
  /** The folder's test command, where its files show that it uses this runner. */
  detect?(folder: Folder): string | false | Promise<string | false>;
  commandLine?: CommandLine;
  reporter?: Reporter;
  /** Each matches one failure in console output: a `name` group, and `file` and `title` where it can. */
  failures?: RegExp[];
  /** Parts the suites from the test within a name. */
  separator?: RegExp;
  /** Whether a title ends in the test's arguments. */
  appendsArguments?: boolean;
  /** Undoes the escapes in a printed name. */
  unescape?(name: string): string;
  /** Where it begins to describe a failure, at the start of a line. */
  failureStart?: RegExp;
  /** Whole lines that it prints around its failures. */
  boilerplate?: RegExp[];
  withoutPassingOutput?(output: string, failedNames: string[]): string;
  /** Whether media/probes records what each of its tests executes. */
  hasCoverageProbe?: boolean;
}

/** How a runner is started, and the arguments that do no more than choose its tests or how much it prints. */
export interface CommandLine {
  /** The source of a pattern for the words that start it, joined by spaces. */
  launch: string;
  /** Flags that take a value, as the next argument or after `=`. */
  options: string[];
  /** Flags that are one whole argument. */
  switches: RegExp;
  /** What a bare argument may be. Some runners take goals or modules there, which would run other code. */
  operand?: RegExp;
}

export interface Folder {
  isRoot: boolean;
  has(name: RegExp): boolean;
  text(path: string): Promise<string>;
  /** Whether this folder or one above it holds the file, as a monorepo's root holds its lock file. */
  inherits(name: string): boolean;
  contains(path: string): boolean;
  /** The project's files below it, relative to it. */
  files(): Promise<string[]>;
}

export const ON_WINDOWS = process.platform === 'win32';
export const NODE_BIN = String.raw`(?:npx (?:--no-install )?|pnpm (?:exec )?|yarn |bunx |(?:\./)?node_modules/\.bin/)?`;

export const byManifest = (manifest: RegExp, command: string) => (folder: Folder) => folder.has(manifest) && command;

/** A build tool's test command, through the project's wrapper script where it has one. */
export const byWrapper = (manifest: RegExp, tool: string) => (folder: Folder) =>
  folder.contains(`${tool}w`) ? `${ON_WINDOWS ? '' : './'}${tool}w test` : folder.has(manifest) && `${tool} test`;
