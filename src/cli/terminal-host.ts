import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { Catalogue } from '../models/catalogue';
import { PrivateCopy } from '../project/copy/private-copy';
import { fleetHome } from '../project/copy/store';
import { Project } from '../project/project';
import { ProjectSecrets } from '../project/project-secrets';
import type { Root } from '../project/roots';
import { keyInEnvironment, keysInEnvironment, SERVICES } from '../providers';
import type { Host, Permissions } from '../round/host';
import { ruleFor } from '../runners/permission';
import { History } from '../runs/history';
import { tierSchema } from '../schemas/model';
import type { TaskRequest } from './arguments';
import { askInTerminal, hasTerminal } from './terminal-questions';

export function terminalHost({ allowed, worker, yes, timeLimitSeconds, wantsSandbox, granted }: TaskRequest): Host {
  const roots = currentFolder();
  const providers = SERVICES.map((service) => service.open(() => Promise.resolve(keyInEnvironment(service))));
  const workers = Object.fromEntries(tierSchema.options.map((tier) => [tier, worker]));
  let permissions: Permissions = { commands: allowed.map(ruleFor), alone: false, granted };
  const projectSecrets = new ProjectSecrets(roots, keysInEnvironment);
  return {
    models: new Catalogue(providers, { workers, fallback: providers[0] }),
    history: new History(fleetHome(), roots),
    copy: new PrivateCopy(roots, fleetHome(), { secrets: projectSecrets, wantsSandbox }),
    openProject: () => Project.open(roots, undefined, projectSecrets),
    ask: (question, _, signal) => askInTerminal(question, yes, signal),
    unattended: !hasTerminal(),
    timeLimitSeconds,
    allowed,
    permissions: () => permissions,
    savePermissions: (changed) => (permissions = changed),
    secrets: keysInEnvironment,
    projectSecrets,
  };
}

export const currentFolder = (): Root[] => [{ name: basename(process.cwd()), folder: realpathSync.native('.') }];
