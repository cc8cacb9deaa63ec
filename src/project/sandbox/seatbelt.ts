import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { contains } from '../roots';
import { ruleAt, type Rule } from './rules';

export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

/** What Chromium's and Codex's profiles let a program do. The keychain, `open` and Apple events are not among it. */
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read user-preference-read ipc-posix-shm ipc-posix-sem pseudo-tty system-socket)
(allow signal process-info* mach-priv-task-port (target same-sandbox))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.bsd.dirhelper" "com.apple.logd" "com.apple.system.logger" "com.apple.FSEvents")
  (global-name "com.apple.system.notification_center" "com.apple.PowerManagement.control"))
(allow file-read* file-ioctl)
(allow file-write-data (regex #"^/dev/(null|zero|stdout|stderr|ptmx|dtracehelper|fd/[0-9]+|ttys[0-9]+)$"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))`;

const NETWORK = `(allow network-bind network-inbound (local ip))
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name-prefix "com.apple.SystemConfiguration.") (global-name "com.apple.trustd.agent"))`;

/**
 * The words that go before a program to run it under these ordered rules. macOS has only one loopback, so the ports on
 * which the user's services listen are closed to it, unless it `hasNetwork`.
 */
export function seatbelt(rules: Rule[], hasNetwork: boolean, ports: number[]): string[] {
  const lines = rules.flatMap(({ path, access, source = path }) => {
    const within = `(subpath ${JSON.stringify(source)})`;
    if (access === 'link') return [];
    if (access === 'empty' || access === 'none') return `(deny file-read-data ${within})`;
    const writes = access === 'write' ? ' file-write* network-bind network-inbound network-outbound' : '';
    return `(allow file-read-data${writes} ${within})`;
  });
  const network = hasNetwork
    ? [NETWORK]
    : ports.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`);
  // Tools list the folders above the one that they work in.
  return [SANDBOX_EXEC, '-p', [BASE, ...lines, '(allow file-read-data (vnode-type DIRECTORY))', ...network].join('\n')];
}

/** Nothing can be mounted, so a command gets another home folder, with links to what it may see of the real one. */
export function furnishHome(rules: Rule[], home: string, standIn: string): void {
  mkdirSync(standIn);
  for (const { path, access, source = path } of rules) {
    if (access === 'empty' || access === 'none' || path === home || !contains(home, path)) continue;
    if (ruleAt(rules, dirname(path)).path !== home) continue;
    const link = join(standIn, relative(home, path));
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(source, link);
  }
}
