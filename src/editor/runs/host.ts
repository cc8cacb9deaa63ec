import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Questions } from '../../fleet/questions';
import { PrivateCopy } from '../../project/copy/private-copy';
import { fleetHome } from '../../project/home';
import { ProjectSecrets } from '../../project/project-secrets';
import { Refusal } from '../../refusal';
import type { Host } from '../../round/host';
import { History } from '../../runs/history';
import { openProject, uriOf, workspaceRoots } from '../buffers';
import type { Models } from '../models/models';
import type { SavedState } from '../saved-state';
import { readSettings } from '../settings';

export const workspaceHistory = (): History => new History(fleetHome(), workspaceRoots());

/** The editor, as one run sees it. Each run has its own, so that two at work never share a copy or a question. */
export function createHost(
  models: Models,
  saved: SavedState,
  questions: Questions,
  written: () => Promise<void>,
): Host {
  if (!vscode.workspace.isTrusted) throw new Refusal(t('Fleet works only in a workspace that you trust.'));
  const projectSecrets = new ProjectSecrets(workspaceRoots(), () => models.keys.known);
  return {
    get models() {
      return models.catalogue;
    },
    history: workspaceHistory(),
    copy: new PrivateCopy(workspaceRoots(), fleetHome(), {
      secrets: projectSecrets,
      wantsSandbox: readSettings().sandbox,
    }),
    // A hunk is written before its acceptance is logged. Between the two, the files match no proof.
    openProject: () => written().then(() => openProject(projectSecrets)),
    language: vscode.env.language,
    ask: (_, id, signal) => questions.ask(id, signal),
    permissions: () => saved.permissions,
    savePermissions: (permissions) => (saved.permissions = permissions),
    secrets: () => models.keys.known,
    projectSecrets,
    diagnostics: (files) => files.flatMap(diagnosticsOf),
  };
}

function diagnosticsOf(file: string): { file: string; line: number; message: string }[] {
  const uri = uriOf(file);
  return (uri ? vscode.languages.getDiagnostics(uri) : [])
    .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
    .map(({ range, message }) => ({ file, line: range.start.line + 1, message }));
}
