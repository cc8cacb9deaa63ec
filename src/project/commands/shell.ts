import { existsSync } from 'node:fs';

/** Fleet runs where the workspace is, so over SSH or in a container this is the remote system and not the client. */
export const isWindows = (): boolean => process.platform === 'win32';

/** Bash where there is one, because the commands that people and models write assume it. */
export const posixShell = (): string => (existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh');

/** Makes any text one argument of a command. */
export function quoteArgument(text: string): string {
  if (/^[\w@+=:,./-]+$/.test(text)) return text;
  if (!isWindows()) return `'${text.replaceAll("'", `'\\''`)}'`;
  // cmd.exe expands %NAME% even inside quotes, and ends the command at a line break.
  const quoted = text
    .replace(/[\r\n]+/g, ' ')
    .replace(/(\\+)(?=["%]|$)/g, '$1$1')
    .replaceAll('"', '""')
    .replaceAll('%', '"^%"');
  return `"${quoted}"`;
}
