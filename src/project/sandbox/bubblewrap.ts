import type { Rule } from './rules';

/** Its own processes, devices and loopback, over a read-only disk. Root keeps no right to undo any of it. */
export const ISOLATION = '--unshare-all --cap-drop ALL --die-with-parent --ro-bind / / --dev /dev --proc /proc'.split(
  ' ',
);

/** Runs its arguments, and leaves in the file `$0` what the kernel counted of the sandbox's network. */
const COUNTING = '"$@"; code=$?; cat /proc/net/snmp /proc/net/snmp6 >"$0" 2>/dev/null; exit $code';

interface Options {
  program: string;
  cwd: string;
  hasNetwork: boolean;
  canOverlay: boolean;
  countsFile: string;
}

/** The words that go before a program to run it under these ordered rules. */
export function bubblewrap(rules: Rule[], { program, cwd, hasNetwork, canOverlay, countsFile }: Options): string[] {
  const mounts = rules.flatMap(({ path, access, source = path, folders = [] }) => {
    if (access === 'empty') return ['--tmpfs', path, ...folders.flatMap((folder) => ['--dir', folder])];
    if (access === 'link') return ['--symlink', source, path];
    if (access === 'throwaway' && canOverlay) return ['--overlay-src', source, '--tmp-overlay', path];
    return [access === 'write' ? '--bind-try' : '--ro-bind-try', access === 'none' ? '/dev/null' : source, path];
  });
  const network = hasNetwork ? ['--share-net'] : [];
  return [program, ...ISOLATION, ...network, ...mounts, '--chdir', cwd, '/bin/sh', '-c', COUNTING, countsFile];
}

/** Whether a command tried a port that was closed, and whether it tried to leave or to look up a name. */
export function attemptsIn(counts: string): { closedPort: boolean; outside: boolean } {
  const rows = counts.split('\n').map((line) => line.split(/\s+/));
  // One file gives a row of names and then a row of numbers, and the other a name and a number to a row.
  const isCounted = (name: string): boolean =>
    rows.some(
      (row, at) => row.includes(name) && Number(row.length === 2 ? row[1] : rows[at + 1]![row.indexOf(name)]) > 0,
    );
  return {
    closedPort: isCounted('AttemptFails'),
    outside: ['OutNoRoutes', 'NoPorts', 'Ip6OutNoRoutes', 'Udp6NoPorts'].some(isCounted),
  };
}
