import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { providerNameOf } from '../../models/catalogue';
import { workspaceRoots } from '../buffers';
import type { Models } from '../models/models';
import type { CommandName } from '../names';
import { wrongSetting } from '../settings';

/** Why no run can start, in one sentence, and the button that fixes it. */
export interface Obstacle {
  text: string;
  fix: vscode.Command;
}

export async function findObstacle(models: Models, brain: string): Promise<Obstacle | undefined> {
  if (!workspaceRoots().length) {
    return {
      text: t('Fleet needs a project folder to work in.'),
      fix: { title: t('Open a folder'), command: 'vscode.openFolder' },
    };
  }
  if (!vscode.workspace.isTrusted) {
    return {
      text: t('Fleet works only in a workspace that you trust.'),
      fix: { title: t('Manage trust'), command: 'workbench.trust.manage' },
    };
  }
  const wrong = wrongSetting();
  if (wrong) {
    return {
      text: wrong.text,
      fix: { title: t('Open settings'), command: 'workbench.action.openSettings', arguments: [wrong.name] },
    };
  }
  if (await models.isUnconnected(providerNameOf(brain))) {
    return {
      text: t('Fleet needs an API key, or another way to reach a model.'),
      fix: { title: t('Connect a model'), command: 'fleet.connect' satisfies CommandName },
    };
  }
  return undefined;
}

/** For a task that is empty or too large. */
export const unfit = (text: string): Obstacle => ({
  text,
  fix: { title: t('Paste from the clipboard'), command: 'fleet.paste' satisfies CommandName },
});

export const fixObstacle = ({ fix: { command, arguments: args = [] } }: Obstacle): Thenable<unknown> =>
  vscode.commands.executeCommand(command, ...(args as unknown[]));
