import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { clearCopies } from '../../project/copy/store';
import { fleetHome } from '../../project/home';
import { mentionOf } from '../../project/mentions';
import type { Mode } from '../../schemas/task';
import { debuggerPause } from '../failures/debugger';
import { editorSelection, failedTest, problems, type Failure, type TestTarget } from '../failures/failure';
import { failedCommand, terminalSelection } from '../failures/terminal';
import { connect } from '../models/connect';
import { chooseBrain, chooseWorker } from '../models/pickers';
import { setAnyKey } from '../models/set-key';
import type { CommandName } from '../names';
import { tell } from '../notify';
import { openPlace, pathOf } from '../paths';
import type { EditorParts } from './parts';

/** What each command does, given what its menu passes. */
export function commandTable(parts: EditorParts): Record<CommandName, (...args: never[]) => unknown> {
  const { launcher, log, models, page, presenter, saved, report, runs, terminals } = parts;

  /** The Explorer passes the item that was clicked, and all that are selected. */
  const begin = (mode?: Mode) => async (_clicked?: vscode.Uri, selected?: vscode.Uri[]) => {
    const paths = Array.isArray(selected) ? selected.flatMap((uri) => pathOf(uri) || []) : [];
    runs.show(undefined);
    await Promise.all([launcher.cancel(), page.compose({ mode, text: paths.map(mentionOf).join('') })]);
  };

  /** The failure is read before the sidebar takes the focus from where it is. */
  async function diagnose(reading: Failure | Thenable<Failure>): Promise<void> {
    const { problem = '', ...evidence } = await reading;
    await Promise.all([launcher.start({ mode: 'fix', problem, ...evidence }), page.reveal()]);
  }

  return {
    'fleet.fix': begin('fix'),
    'fleet.orchestrate': begin('orchestrate'),
    'fleet.advise': begin('advise'),
    'fleet.newRun': begin(),
    'fleet.history': () => {
      presenter.showHistory(!page.isVisible || !presenter.isShowingHistory);
      return page.reveal();
    },
    'fleet.paste': async () => {
      await Promise.all([launcher.cancel(), page.compose({ text: await vscode.env.clipboard.readText() })]);
    },
    'fleet.stop': () => Promise.all(runs.all.map((run) => runs.stop(run))),
    'fleet.openRun': (id: string) => {
      runs.open(id);
      return page.reveal();
    },
    'fleet.saveReport': () => report.save(),
    'fleet.openPlace': openPlace,

    'fleet.diagnoseSelection': (clicked?: vscode.Uri) => diagnose(editorSelection(clicked)),
    'fleet.diagnoseTerminal': () => diagnose(terminalSelection(terminals, models.keys.known)),
    'fleet.diagnoseFailedCommand': () => diagnose(failedCommand(terminals, models.keys.known)),
    'fleet.diagnoseClipboard': () => diagnose(vscode.env.clipboard.readText().then((trace) => ({ trace }))),
    'fleet.diagnoseProblem': (uri: vscode.Uri, errors: vscode.Diagnostic[]) => diagnose(problems(uri, errors)),
    'fleet.diagnoseTest': (target: TestTarget) => diagnose(failedTest(target)),
    'fleet.diagnosePause': () => diagnose(debuggerPause()),

    'fleet.connect': () => connect(models),
    'fleet.setKey': () => setAnyKey(models),
    'fleet.chooseBrain': () => chooseBrain(models),
    'fleet.chooseWorker': () => chooseWorker(models),

    'fleet.clearCopies': async () => {
      const { removed, bytes, inUse } = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: t('Clearing private copies') },
        () => clearCopies(fleetHome()),
      );
      void tell(t('Private copies cleared: {0} ({1} MB). In use: {2}.', removed, Math.ceil(bytes / 2 ** 20), inUse));
    },
    'fleet.forgetCommands': () => {
      saved.permissions = { commands: [], alone: false };
      void tell(t('Fleet will ask again before it runs any command in this workspace.'));
    },
    'fleet.showLog': () => log.show(),
  };
}
