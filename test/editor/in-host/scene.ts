import { ProjectSecrets } from '../../../src/project/project-secrets';
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { openProject, workspaceRoots } from '../../../src/editor/buffers';
import { InlineReview } from '../../../src/editor/review';
import { Run } from '../../../src/fleet/run';
import { Catalogue } from '../../../src/models/catalogue';
import { PrivateCopy } from '../../../src/project/copy/private-copy';
import { FIRST_BRAIN } from '../../../src/providers';
import { anthropicProvider } from '../../../src/providers/anthropic/provider';
import { History } from '../../../src/runs/history';
import { startServer } from '../../server';
import { call, lastText, say } from '../../server/script';

export const execute = vscode.commands.executeCommand;

export async function withSettings(settings, play) {
  const set = (key, value) => vscode.workspace.getConfiguration().update(key, value, true);
  const before = Object.keys(settings).map((key) => [
    key,
    vscode.workspace.getConfiguration().inspect(key).globalValue,
  ]);
  for (const entry of Object.entries(settings)) await set(...entry);
  try {
    await play();
  } finally {
    for (const entry of before) await set(...entry);
  }
}

/** As for a user who has just sent the problem from Fleet's view. */
const newReview = () => new InlineReview({ hasKeyboard: true });

/** One case's folder in the workspace, with a real run whose brain makes the edits that the case names. */
export class Scene {
  review = newReview();
  run: Run;
  /** What the brain was last told. */
  told = '';
  private answers = [];
  private server;
  private host;

  constructor(private readonly folder) {}

  path = (name) => `${this.folder}/${name}`;
  uri = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, this.path(name));
  file = (name) => this.uri(name).fsPath;

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.file(name)), { recursive: true });
      writeFileSync(this.file(name), content);
    }
  }

  /** Asserts each file's bytes on disk. Undefined means that there is no such file. */
  holds(files) {
    for (const [name, content] of Object.entries(files)) {
      const actual = existsSync(this.file(name)) ? readFileSync(this.file(name), 'latin1') : undefined;
      assert.deepEqual({ [name]: actual }, { [name]: content && Buffer.from(content).toString('latin1') });
    }
  }

  /** Starts a run, or a further round, that proposes these edits. */
  async propose(...edits) {
    const [anchor] = edits.filter(({ at }) => existsSync(this.file(at)));
    this.answers.push(
      call('spec', {
        cause: 'It is wrong.',
        chain: [`${this.path(anchor.at)}:1 Here.`],
        edits: edits.map(({ at, moveTo, ...edit }) => ({
          why: 'It was wrong.',
          ...edit,
          at: this.path(at),
          moveTo: moveTo && this.path(moveTo),
        })),
      }),
    );
    if (this.run) this.run.say('More, please.');
    else await this.start();
    await this.run.idle;
    await this.review.settled();
    return this.hunks.map(({ id }) => id);
  }

  get hunks() {
    return this.run.view.proposal?.files.flatMap((file) => file.hunks) ?? [];
  }

  /** As the sidebar gives them. */
  get lines() {
    return this.review.placed(this.run.view).proposal.files.flatMap(({ hunks }) => hunks.map(({ line }) => line));
  }

  statesAre = (...states) =>
    assert.deepEqual(
      this.hunks.map(({ state }) => state),
      states,
    );

  async open(name, encoding?) {
    const document = await vscode.workspace.openTextDocument(this.uri(name), { encoding });
    return vscode.window.showTextDocument(document, { preview: false });
  }

  async type(name, line, text) {
    const editor = await this.open(name);
    assert(await editor.edit((edit) => edit.insert(new vscode.Position(line, 0), text)));
    return editor.document;
  }

  async rename(from, to) {
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(this.uri(from), this.uri(to));
    assert(await vscode.workspace.applyEdit(edit));
    await this.review.settled();
  }

  /** The lines at which hunks offer an action. */
  async linesOffering(command, name) {
    const lenses = await execute('vscode.executeCodeLensProvider', this.uri(name));
    return lenses.filter((lens) => lens.command?.command === command).map(({ range }) => range.start.line);
  }

  /** What a new window does: a new review of the run as it is stored. */
  async reopen(whileClosed) {
    this.review.dispose();
    await execute('workbench.action.closeAllEditors');
    whileClosed();
    this.run = Run.open(this.run.view.id, this.host);
    await this.restartReview();
  }

  async restartReview() {
    this.review.dispose();
    this.review = newReview();
    this.review.show(this.run);
    await this.review.settled();
  }

  async end() {
    await this.review.settled();
    this.review.dispose();
    await this.server?.close();
    for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
      await vscode.window.showTextDocument(document);
      await execute('workbench.action.revertAndCloseActiveEditor');
    }
    await execute('workbench.action.closeAllEditors');
  }

  private async start() {
    const server = await startServer({
      answer: (request) => {
        this.told = lastText(request);
        return this.answers.shift() ?? say('That is all.');
      },
    });
    const home = process.env.FLEET_HOME;
    this.server = server;
    this.host = {
      models: new Catalogue([anthropicProvider({ name: '', baseUrl: server.url, key: async () => server.key })]),
      history: new History(home, workspaceRoots()),
      copy: new PrivateCopy(workspaceRoots(), home),
      openProject,
      unattended: true,
      ask: async () => ({ choice: 'no' }),
      permissions: () => ({ commands: [], alone: false }),
      secrets: () => [],
      projectSecrets: new ProjectSecrets(workspaceRoots()),
    };
    this.run = Run.start({ mode: 'fix', problem: 'It is wrong.' }, { brain: FIRST_BRAIN, budgetUsd: 2 }, this.host);
    this.review.show(this.run);
  }
}
