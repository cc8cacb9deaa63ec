import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { PrivateCopy } from '../project/copy/private-copy';
import { fleetHome } from '../project/home';
import { Project } from '../project/project';
import { ProjectSecrets } from '../project/project-secrets';
import type { Root } from '../project/roots';
import { keysInEnvironment } from '../providers';
import type { Host, Permissions } from '../round/host';
import { ruleFor } from '../runners/permission';
import { History } from '../runs/history';
import type { Options } from './arguments';
import { terminalModels } from './models';
import { recall, remember } from './remembered';
import { askInTerminal, hasTerminal } from './terminal-questions';

export function terminalHost({ allowed, brain, workers, yes, timeLimitSeconds, wantsSandbox, granted }: Options): Host {
  const roots = currentFolder();
  const { folder } = roots[0]!;
  const rules = allowed.map(ruleFor);
  const { commands, granted: opened = [], ...answers } = recall(folder);
  let permissions: Permissions = { ...answers, commands: [...rules, ...commands], granted: [...granted, ...opened] };
  const keys = (): string[] => keysInEnvironment([brain, ...Object.values(workers)]);
  const projectSecrets = new ProjectSecrets(roots, keys);
  return {
    models: terminalModels(workers),
    history: terminalHistory(),
    copy: new PrivateCopy(roots, fleetHome(), { secrets: projectSecrets, wantsSandbox }),
    openProject: () => Project.open(roots, undefined, projectSecrets),
    ask: (question, _, signal) => askInTerminal(question, yes, signal),
    unattended: !hasTerminal(),
    timeLimitSeconds,
    allowed,
    permissions: () => permissions,
    savePermissions(changed) {
      permissions = changed;
      // What a flag allows holds for this command line alone.
      remember(folder, {
        ...changed,
        commands: changed.commands.filter((rule) => !rules.includes(rule)),
        granted: changed.granted?.filter((need) => !granted.includes(need)),
      });
    },
    secrets: keys,
    projectSecrets,
  };
}

export const terminalHistory = (): History => new History(fleetHome(), currentFolder());

export const currentFolder = (): Root[] => [{ name: basename(process.cwd()), folder: realpathSync.native('.') }];
