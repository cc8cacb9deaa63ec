// Tells a failure that the sandbox caused from one that the command would have had anywhere.
import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { distinctNeeds, type Need } from '../../schemas/access';
import { isWritable, realPath } from '../disk';
import { upFrom } from '../trees';
import { pathsIn } from './reach';
import { isDatabaseSocket } from './services';
import { ruleAt, type Rule } from './rules';

const NO_ROUTE =
  /ENOTFOUND|EAI_AGAIN|ENETUNREACH|network is unreachable|name resolution|name or service not known|nodename nor servname|(not|n't) resolve host|UnknownHost|no such host|failed to lookup address|dial (tcp|udp).* lookup|Could not transfer artifact/i;
const NO_CONNECTION =
  /ECONNREFUSED|connection refused|fetch failed|(not|n't|unable to|failed to) connect|Connect(ion)?(Error|Exception)|AggregateError|connect(:| EPERM)/i;
const HOST =
  /(?:ENOTFOUND|EAI_AGAIN|ENETUNREACH|lookup|host[:=]|UnknownHostException:|https?:\/\/) ?'?([\w-]+(?:\.[\w-]+)+)/;
const PORT = /(?:(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1\]?):|\bport[ =:]+)(\d{2,5})\b/gi;
const CANNOT_WRITE = /EROFS|read-only file system|EPERM|operation not permitted/i;
const CANNOT_READ =
  /ENOENT|EACCES|EPERM|no such file|not found|not exist|cannot (find|open)|unable to open|permission denied|not permitted|not connect/i;
const UPWARD_PATH = /(?<![\w./])\.\.\/[^\s"'`:;,)]+/g;
/** As a shell or a C program reports it, with no quotes around its spaces. */
const PATH_BETWEEN_COLONS = /(?<=: (?:cannot create )?)\/[^:]+(?=: )/g;
const LONGEST_LINE = 2000;

/** What is known of one command that has ended. */
export interface Confinement {
  rules: Rule[];
  cwd: string;
  /** What it tried, as far as the system tells. With the network, both are false. */
  attempts: { closedPort: boolean; outside: boolean };
  /** The ports of the user's services, and those of them that the project or its environment names. */
  ports(): Promise<number[]>;
  namedPorts(): Promise<number[]>;
  /** The variables that it did not get. */
  withheld: string[];
}

/** Tells from a failure's text what the sandbox refused the command, and failing that what it may have. */
export interface Refusals {
  shownBy(failure: string): Promise<Need[]>;
  suspectedOf(failure: string): Promise<Need[]>;
}

export const refusalsOf = (confinement: Confinement): Refusals => ({
  shownBy: (failure) => needsIn(failure, confinement),
  suspectedOf: (failure) => suspectedNeeds(failure, confinement),
});

/** A program may catch the error, or name a setting in words of its own. */
async function suspectedNeeds(failure: string, confinement: Confinement): Promise<Need[]> {
  const { attempts, withheld } = confinement;
  const [port] = attempts.closedPort ? await confinement.namedPorts() : [];
  const text = failure.toUpperCase();
  const named = withheld.filter((name) => text.includes(name.toUpperCase().split('_').slice(-2).join('_')));
  return [
    ...(port ? [{ kind: 'network' as const, what: `localhost:${port}` }] : []),
    ...named.map((what) => ({ kind: 'variable' as const, what })),
  ];
}

/** What a failure's text shows that the sandbox refused. */
async function needsIn(failure: string, confinement: Confinement): Promise<Need[]> {
  const lines = failure.split('\n').filter((line) => line.length < LONGEST_LINE);
  const address = await refusedAddress(failure, confinement);
  return distinctNeeds([
    ...(address === undefined ? [] : [{ kind: 'network' as const, what: address }]),
    ...lines.flatMap((line) => refusedPaths(line, confinement)),
  ]);
}

/** A closed port is the sandbox's doing only if something listens there outside it. */
async function refusedAddress(failure: string, confinement: Confinement): Promise<string | undefined> {
  const { attempts } = confinement;
  if (attempts.outside && NO_ROUTE.test(failure)) return HOST.exec(failure)?.[1] ?? '';
  if (!NO_CONNECTION.test(failure)) return undefined;
  const named = [...failure.matchAll(PORT)].map(([, port]) => Number(port));
  if (attempts.closedPort) {
    const open = named.length ? await confinement.ports() : await confinement.namedPorts();
    const port = open.find((each) => !named.length || named.includes(each));
    if (port) return `localhost:${port}`;
  }
  return attempts.outside && !attempts.closedPort ? (HOST.exec(failure)?.[1] ?? '') : undefined;
}

function refusedPaths(line: string, { rules, cwd }: Confinement): Need[] {
  const [isWrite, isRead] = [CANNOT_WRITE.test(line), CANNOT_READ.test(line)];
  if (!isWrite && !isRead) return [];
  const written = [
    ...(line.match(PATH_BETWEEN_COLONS) ?? pathsIn(line)),
    ...(line.match(UPWARD_PATH) ?? []),
    ...(line.match(/(?<=')[^'/][^']*(?=')/g) ?? []),
  ];
  return written.flatMap((text): Need[] => {
    const path = realPath(resolve(cwd, text.slice(0, 255)));
    const { path: ruled, access } = ruleAt(rules, path);
    if (access === 'none' || access === 'empty') {
      if (!existsSync(path) || (access === 'empty' && path === ruled)) return [];
      return [{ kind: statSync(path).isSocket() && isDatabaseSocket(path) ? 'network' : 'read', what: path }];
    }
    const folder = upFrom(dirname(path)).find((each) => existsSync(each) && statSync(each).isDirectory())!;
    return isWrite && access !== 'write' && isWritable(folder) && !/^(\/usr)?\/bin$|^\/$/.test(folder)
      ? [{ kind: 'write', what: folder }]
      : [];
  });
}
