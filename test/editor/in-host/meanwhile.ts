// The user goes on working while hunks wait. Their text is never overwritten.
import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import * as vscode from 'vscode';
import { eventually } from '../harness/eventually';
import { withSettings } from './scene';

const TEXT = 'one\ntwo\nthree\nfour\nfive\n';
const EDITS = [
  { at: 'a.txt', old: 'two', new: 'TWO' },
  { at: 'a.txt', old: 'four', new: 'FOUR' },
];

export const meanwhile = {
  async 'typing from before the run and during review survives, and hunks follow their lines'(scene) {
    scene.write({ 'a.txt': TEXT });
    await scene.type('a.txt', 0, 'before\n');
    const hunks = await scene.propose(...EDITS);
    assert.deepEqual(await scene.linesOffering('fleet.acceptHunk', 'a.txt'), [2, 4]);
    await scene.type('a.txt', 3, 'during\n');
    await eventually(async () => assert.deepEqual(await scene.linesOffering('fleet.acceptHunk', 'a.txt'), [2, 5]));
    await eventually(() => assert.deepEqual(scene.lines, [3, 6]));

    await scene.review.accept(hunks);
    scene.holds({ 'a.txt': 'before\none\nTWO\nduring\nthree\nFOUR\nfive\n' });
  },

  async 'typing on the lines of a hunk makes it a conflict, and the other still applies'(scene) {
    scene.write({ 'a.txt': TEXT });
    const hunks = await scene.propose(...EDITS);
    let announced;
    scene.review.onDidChange(() => (announced = scene.review.conflicts));
    await scene.type('a.txt', 1, 'my ');
    await eventually(() => assert.deepEqual(announced, [hunks[0]]));
    assert.deepEqual(await scene.linesOffering('fleet.acceptHunk', 'a.txt'), [3]);

    await scene.review.accept(hunks);
    scene.holds({ 'a.txt': 'one\nmy two\nthree\nFOUR\nfive\n' });
    scene.statesAre('pending', 'accepted');
  },

  async 'a file that the editor cannot write back exactly goes on waiting while it holds typing'(scene) {
    const mixed = 'one\r\ntwo\nthree\nfour\n';
    scene.write({ 'a.txt': mixed });
    const hunks = await scene.propose(...EDITS);
    const document = await scene.type('a.txt', 0, 'my ');
    await scene.review.accept(hunks);
    assert.equal(document.getText(), 'my one\ntwo\nthree\nfour\n');
    scene.holds({ 'a.txt': mixed });
    scene.statesAre('pending', 'pending');
  },

  async 'typing in a tab that is not in front is saved with the hunks, untidied, and the tab stays behind'(scene) {
    scene.write({ 'a.txt': `${TEXT}end  `, 'mine.txt': '' });
    const hunks = await scene.propose(...EDITS);
    await withSettings({ 'files.autoSave': 'off' }, async () => {
      const document = await scene.type('a.txt', 0, 'my  \n');
      await scene.open('mine.txt');
      await scene.review.accept(hunks);
      const both = 'my  \none\nTWO\nthree\nFOUR\nfive\nend  ';
      scene.holds({ 'a.txt': both });
      assert.equal(vscode.window.tabGroups.activeTabGroup.activeTab.label, 'mine.txt');
      await eventually(() => assert.deepEqual([document.getText(), document.isDirty], [both, false]));
    });
  },

  async 'nothing is accepted into typing that cannot be saved because its file has changed'(scene) {
    scene.write({ 'a.txt': TEXT });
    const hunks = await scene.propose(...EDITS);
    const document = await scene.type('a.txt', 0, 'my ');
    await eventually(() => assert(document.isDirty));
    const refuses = async (otherBranch) => {
      scene.holds({ 'a.txt': otherBranch });
      await scene.review.accept(hunks);
      scene.statesAre('pending', 'pending');
      scene.holds({ 'a.txt': otherBranch });
      assert.deepEqual([document.getText(), scene.review.conflicts], [`my ${TEXT}`, []]);
    };
    // The editor would save over a file of the same size.
    scene.write({ 'a.txt': TEXT.toUpperCase() });
    await refuses(TEXT.toUpperCase());
    // A review that has not seen the typing start finds out by the failed save.
    scene.write({ 'a.txt': `${TEXT}six\n` });
    await scene.restartReview();
    await refuses(`${TEXT}six\n`);
  },

  async 'hunks follow a file that is renamed, in the editor or on disk, and go into the next round'(scene) {
    scene.write({ 'lib/a.txt': TEXT });
    const paths = () => scene.run.view.proposal.files.map(({ path }) => path);
    const [two, four, made] = await scene.propose(...EDITS.map((edit) => ({ ...edit, at: 'lib/a.txt' })), {
      at: 'new.txt',
      new: 'new\n',
    });
    await scene.review.accept([made]);
    await scene.rename('new.txt', 'made.txt');
    await scene.rename('lib/a.txt', 'lib/b.txt');
    await scene.review.accept([two, made]);
    scene.statesAre('accepted', 'pending', 'accepted');
    scene.holds({ 'new.txt': undefined, 'lib/a.txt': undefined, 'lib/b.txt': TEXT.replace('two', 'TWO') });

    renameSync(scene.file('lib'), scene.file('src'));
    await eventually(() => assert.deepEqual(paths(), ['src/b.txt', 'made.txt'].map(scene.path)));
    await scene.review.sendBack(four, 'Why?');
    await scene.run.idle;
    assert.match(scene.told, /renamed case \d+\/new\.txt to case \d+\/made\.txt/);
    assert(await scene.review.revert());
    scene.holds({ 'src/b.txt': TEXT, 'made.txt': undefined });
  },

  async 'a change on disk that the editor has not heard of yet is kept'(scene) {
    scene.write({ 'a.txt': TEXT });
    const hunks = await scene.propose(...EDITS);
    scene.write({ 'a.txt': `pulled\n${TEXT}` });
    await scene.review.accept(hunks);
    scene.holds({ 'a.txt': 'pulled\none\nTWO\nthree\nFOUR\nfive\n' });
  },

  async 'a stored run writes nothing over a file that has changed since'(scene) {
    scene.write({ 'a.txt': TEXT });
    const hunks = await scene.propose(...EDITS);
    await scene.reopen(() => scene.write({ 'a.txt': 'rewritten\n' }));
    assert.deepEqual(scene.review.conflicts, hunks);
    await scene.review.accept(hunks);
    scene.holds({ 'a.txt': 'rewritten\n' });
    scene.statesAre('pending', 'pending');
  },

  async 'a folder that has become a link to elsewhere is not written through'(scene) {
    scene.write({ 'a.txt': TEXT, 'lib/kept.txt': '' });
    const hunks = await scene.propose(EDITS[0], { at: 'lib/new.txt', new: 'new\n' });
    const outside = `${process.env.FLEET_HOME}/outside`;
    mkdirSync(outside);
    rmSync(scene.file('lib'), { recursive: true });
    symlinkSync(outside, scene.file('lib'), 'junction');
    await scene.review.accept(hunks);
    scene.holds({ 'lib/new.txt': undefined });
    scene.statesAre('accepted', 'pending');
  },

  async 'revert takes back every round of a run, and nothing of the user’s, and offers all of it again'(scene) {
    scene.write({ 'a.txt': TEXT });
    await scene.review.accept(await scene.propose(...EDITS, { at: 'new.txt', new: 'new\n' }));
    await scene.review.accept(await scene.propose({ at: 'a.txt', old: 'TWO', new: 'TWO!' }));
    scene.write({ 'mine.txt': 'mine\n' });
    await scene.type('a.txt', 0, 'mine\n');
    assert.equal(await scene.review.revert(), true);
    scene.holds({ 'a.txt': `mine\n${TEXT}`, 'mine.txt': 'mine\n', 'new.txt': undefined });

    scene.statesAre('pending', 'pending', 'pending');
    await scene.review.accept(scene.hunks.map(({ id }) => id));
    scene.holds({ 'a.txt': 'mine\none\nTWO!\nthree\nFOUR\nfive\n', 'new.txt': 'new\n' });
  },

  async 'revert leaves a hunk that the user has built on, and says so'(scene) {
    scene.write({ 'a.txt': TEXT });
    await scene.review.accept(await scene.propose(...EDITS));
    await scene.type('a.txt', 1, 'my ');
    assert.equal(await scene.review.revert(), false);
    scene.holds({ 'a.txt': 'one\nmy TWO\nthree\nfour\nfive\n' });
    scene.statesAre('accepted', 'pending');
  },

  async 'a proposal that arrives leaves the keyboard with someone who is typing'(scene) {
    scene.write({ 'a.txt': TEXT, 'mine.txt': '' });
    const { document } = await scene.open('mine.txt');
    await vscode.commands.executeCommand('type', { text: 'my ' });
    await scene.propose(...EDITS);
    await vscode.commands.executeCommand('type', { text: 'words' });
    assert.equal(document.getText(), 'my words');
    assert(vscode.window.visibleTextEditors.some((editor) => editor.document.uri.fsPath === scene.file('a.txt')));
  },
};
