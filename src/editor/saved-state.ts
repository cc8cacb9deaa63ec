import * as vscode from 'vscode';
import type { Permissions } from '../round/host';
import type { Mode } from '../schemas/task';

interface UnsentTask {
  mode: Mode;
  text: string;
}

/** What outlasts a reload. It is in the editor's own storage, to which no file of the workspace can write. */
export class SavedState {
  constructor(private readonly context: vscode.ExtensionContext) {}

  get permissions(): Permissions {
    return this.context.workspaceState.get('permissions', { commands: [], alone: false });
  }

  set permissions(permissions: Permissions) {
    void this.context.workspaceState.update('permissions', permissions);
  }

  /** The run in the sidebar, and whether it is at work or has hunks that wait. */
  get openRun(): { id: string; unfinished: boolean } | undefined {
    return this.context.workspaceState.get('openRun');
  }

  set openRun(run: { id: string; unfinished: boolean } | undefined) {
    if (run?.id !== this.openRun?.id || run?.unfinished !== this.openRun?.unfinished)
      void this.context.workspaceState.update('openRun', run);
  }

  /** A request that could not start yet. One made with no folder open is global, to follow the user into a folder. */
  get unsent(): UnsentTask | undefined {
    return this.context.workspaceState.get('draft') ?? this.context.globalState.get('draft');
  }

  async keepUnsent(unsent: UnsentTask | undefined): Promise<void> {
    const { workspaceState, globalState } = this.context;
    const home = vscode.workspace.workspaceFolders?.length ? workspaceState : globalState;
    const stores = [workspaceState, globalState].filter((store) => store.get('draft') ?? (unsent && store === home));
    await Promise.all(stores.map(async (store) => store.update('draft', store === home ? unsent : undefined)));
  }

  get hasUnfinishedWork(): boolean {
    return !!this.unsent || !!this.openRun?.unfinished;
  }
}
