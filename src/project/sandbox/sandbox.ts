import { readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hasNetwork, type Need } from '../../schemas/access';
import { realPath } from '../disk';
import { mentionedIn } from '../ripgrep';
import { attemptsIn, bubblewrap } from './bubblewrap';
import type { SandboxTool } from './detect';
import { settingsIn } from './home';
import { inputsOf, toolPaths } from './reach';
import { refusalsOf, type Confinement, type Refusals } from './refusals';
import type { Rule } from './rules';
import { furnishHome, seatbelt } from './seatbelt';
import { isDatabaseSocket, listeningPorts, socketFiles } from './services';
import { View, type Workspace } from './view';

/** Without the network, npm would go on trying for over a minute in every run. */
const NO_RETRIES = { npm_config_fetch_retries: '0', PIP_RETRIES: '0', CARGO_NET_RETRY: '0' };

/** Lower numbers turn up in any text. */
const FIRST_USER_PORT = 1024;

/** A project that uses one of these at its usual port need not say which that is. */
const USUAL_PORTS: Record<string, string[]> = {
  5432: ['postgres', 'postgresql', 'pg', 'psycopg', 'psycopg2'],
  3306: ['mysql', 'mysql2', 'mariadb'],
  6379: ['redis', 'ioredis'],
  27017: ['mongodb', 'mongoose', 'pymongo'],
  5672: ['amqp', 'rabbitmq'],
};

export interface Launch {
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The command's own temporary folder, and the other folders that it may write besides the copy. */
  temp: string;
  writable: string[];
  granted: Need[];
  withheld: string[];
}

export interface Confined {
  /** The words that go before the shell. */
  launcher: string[];
  env: NodeJS.ProcessEnv;
  /** Call it once the command has ended. What it gives tells which of its failures the sandbox caused. */
  ended(): Promise<Refusals>;
}

/** Keeps a workspace's commands to its copy, away from the user's files, credentials and services. */
export class Sandbox {
  private readonly view: View;

  constructor(
    private readonly tool: SandboxTool,
    private readonly workspace: Workspace,
  ) {
    this.view = new View(workspace);
  }

  async confine({ command, cwd, env: given, temp, writable, granted, withheld }: Launch): Promise<Confined> {
    const isOnline = hasNetwork(granted);
    const env = isOnline ? given : { ...given, ...NO_RETRIES };
    const sockets = (await socketFiles()).map(realPath);
    const open = sockets.filter((path) => isOnline && isDatabaseSocket(path));
    const rules = this.view.rulesFor({
      tools: toolPaths(env),
      named: inputsOf(command),
      writable: [temp, ...writable].map(realPath),
      granted,
      sockets: { open, closed: sockets },
      settings: await this.settingsFor(temp),
    });
    const countsFile = join(temp, '.network');
    const ended: Confined['ended'] = async () => {
      // Where nothing was counted, as after a time limit, anything may have been tried.
      const counts = await readFile(countsFile, 'utf8').catch(() => '');
      const attempts = counts && !isOnline ? attemptsIn(counts) : { closedPort: !isOnline, outside: !isOnline };
      const services = this.services(`${command} ${Object.values(env).join(' ')}`);
      return refusalsOf({ rules, cwd, attempts, withheld, ...services });
    };

    if (this.tool.name === 'bubblewrap') {
      return { launcher: bubblewrap(rules, { ...this.tool, cwd, hasNetwork: isOnline, countsFile }), env, ended };
    }
    const HOME = join(temp, 'home');
    furnishHome(rules, realPath(homedir()), HOME);
    return { launcher: seatbelt(rules, isOnline, await listeningPorts()), env: { ...env, HOME }, ended };
  }

  private settingsFor(temp: string): Promise<Rule[]> {
    return Promise.all(
      this.view.homes.flatMap(settingsIn).map(async ([path, text], at): Promise<Rule> => {
        const source = join(temp, `.settings-${at}`);
        await writeFile(source, text);
        return { path, access: 'read', source };
      }),
    );
  }

  /** Each is looked up once, and only if a failure calls for it. */
  private services(given: string): Pick<Confinement, 'ports' | 'namedPorts'> {
    let [all, named]: (Promise<number[]> | undefined)[] = [];
    const ports = (): Promise<number[]> => (all ??= listeningPorts());
    const findNamed = async (): Promise<number[]> => {
      const words = (await ports()).filter((port) => port >= FIRST_USER_PORT).map(String);
      const namesOf = (port: string): string[] => [port, ...(USUAL_PORTS[port] ?? [])];
      const inFiles = await mentionedIn(this.workspace.roots, words.flatMap(namesOf), ['--no-ignore-vcs']);
      const isNamed = (name: string): boolean => inFiles.includes(name) || new RegExp(`\\b${name}\\b`).test(given);
      return words.filter((port) => namesOf(port).some(isNamed)).map(Number);
    };
    return { ports, namedPorts: () => (named ??= findNamed()) };
  }
}
