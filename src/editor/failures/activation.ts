import { homedir } from 'node:os';
import { resolve, win32 } from 'node:path';

/**
 * A terminal's environment cannot be read, but what activated it can be run again. Gives what to put before later
 * commands, `''` once the environment is left, and undefined for a line that does neither.
 */
export function activationBy(line: string, cwd: string): string | undefined {
  if (/^(conda )?deactivate$/.test(line)) return '';
  const name = /^conda activate ([\w.-]+)$/.exec(line)?.[1];
  if (name) return `conda run -n ${name} `;
  // On Windows every command starts in cmd.exe, whichever shell the terminal has.
  const scripts = /^(?:(?:&|\.|source) )?(["']?)([^"'$`%;&|]*\bScripts)[\\/]activate(?:\.ps1|\.bat)?\1$/i.exec(
    line,
  )?.[2];
  if (scripts) return `call "${win32.resolve(cwd, scripts.replace(/^\/(\w)\//, '$1:/'), 'activate.bat')}" && `;
  const script = /^(?:source|\.) (["']?)([^"'$`\\;&|]*\bbin\/activate)(?:\.fish)?\1$/.exec(line)?.[2];
  return script && `. '${resolve(cwd, script.replace(/^~(?=\/)/, homedir()))}' && `;
}
