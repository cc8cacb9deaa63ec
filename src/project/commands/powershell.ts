// On Windows a command runs in cmd.exe. One that was typed in PowerShell keeps its prompt, and runs there.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { isWindows } from './shell';

/** Being part of the text, it goes wherever the command goes: to the user, the models, the log and what is allowed. */
const PROMPT = 'PS> ';
/** What comes before it is for cmd.exe, as when it activates a Python environment. */
const PROMPTED = new RegExp(`^((?:(?:[^"]|"[^"]*")*? )??)${PROMPT}(.*)`, 's');

/** These mean the same in both shells. Left as they are, they are known as a test runner's. */
const PLAIN = /^(?:npm|npx|pnpm|yarn|bun|node|python3?|py|pytest|uv|poetry|go|cargo|mvn|dotnet)(?: [\w./\\:=-]+)*$/;

export const typedInPowerShell = (line: string): string =>
  !line || PLAIN.test(line) || PROMPTED.test(line) ? line : PROMPT + line;

/** Where PowerShell's part of a command starts. */
export function powerShellStart(command: string): number {
  const before = isWindows() ? PROMPTED.exec(command)?.[1] : undefined;
  return before === undefined ? Infinity : before.length + PROMPT.length;
}

/** What a model must know to write a command. */
export const aboutShell = (): string =>
  isWindows() ? `Commands run on Windows, in cmd.exe. One that starts with \`${PROMPT}\` runs in PowerShell.` : '';

/** PowerShell adds the user's own folder to its module path. cmd.exe sets PROMPT, and Git Bash sets MSYSTEM. */
export function isStartedFromPowerShell(): boolean {
  const { PSModulePath = '', PROMPT: ofCmd, MSYSTEM } = process.env;
  const isOwn = (folder: string): boolean =>
    /PowerShell\\Modules\\?$/i.test(folder) && !/\\Program Files/i.test(folder);
  return isWindows() && !ofCmd && !MSYSTEM && PSModulePath.split(';').some(isOwn);
}

/** Makes any text stand for itself in PowerShell, within this kind of quotes or none. */
export const escapeInPowerShell = (text: string, quote: string): string =>
  quote === "'" ? text.replace(/['‘’‚‛]/g, '$&$&') : text.replace(/[^\p{L}\p{N}_:\\/.-]/gu, '`$&');

/** PowerShell would turn every failure into 1, and pass over one within Invoke-Expression. */
const PASS_ON_FAILURE = 'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }';

/** A command as cmd.exe is to get it. PowerShell's part travels in a variable, where cmd.exe's quoting cannot touch it. */
export function forCmd(command: string): { line: string; variables?: Record<string, string> } {
  const [, before, script] = PROMPTED.exec(command) ?? [];
  if (script === undefined) return { line: command };
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const hasNewer = folders.some((folder) => existsSync(join(folder, isWindows() ? 'pwsh.exe' : 'pwsh')));
  const start = 'Invoke-Expression (Get-Content Env:FLEET_POWERSHELL)';
  return {
    line: `${before}${hasNewer ? 'pwsh' : 'powershell'} -NoProfile -NonInteractive -Command "${start}"`,
    variables: { FLEET_POWERSHELL: `${script}\n${PASS_ON_FAILURE}` },
  };
}
