// The ways to decide: commands as keys run them, several at once, and with a comment.
import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { canCheckAgain } from '../../../src/wording/proof';
import { eventually } from '../harness/eventually';
import { execute } from './scene';

const FILES = { 'a.txt': 'one\ntwo\nthree\n', 'b.txt': 'four\nfive\nsix\n' };
const EDITS = [
  { at: 'a.txt', old: 'one', new: 'one\nand a half' },
  { at: 'a.txt', old: 'three', new: 'THREE' },
  { at: 'b.txt', old: 'four', new: 'FOUR' },
  { at: 'b.txt', old: 'six\n', new: '' },
];

function cursor() {
  const { document, selection } = vscode.window.activeTextEditor;
  return `${document.uri.path.split('/').at(-1)}:${selection.active.line}`;
}

export const decisions = {
  async 'keys step between hunks, and decide the one at the cursor'(scene) {
    scene.write(FILES);
    await scene.propose(...EDITS);
    const press = async (command) => (await execute(`fleet.${command}`), cursor());
    assert.equal(cursor(), 'a.txt:0');
    assert.equal(await press('previousHunk'), 'b.txt:2');
    assert.equal(await press('nextHunk'), 'a.txt:0');
    assert.equal(await press('nextHunk'), 'a.txt:2');
    assert.equal(await press('acceptHunk'), 'b.txt:0');
    assert.equal(await press('rejectHunk'), 'b.txt:2');
    assert.equal(await press('acceptHunk'), 'a.txt:0');
    scene.statesAre('pending', 'accepted', 'rejected', 'accepted');
    scene.holds({ 'a.txt': 'one\ntwo\nTHREE\n', 'b.txt': 'four\nfive\n' });
  },

  async 'the mouse goes on to a hunk that is out of sight, and finishes a file before it leaves'(scene) {
    const filler = 'same\n'.repeat(300);
    scene.write({ 'a.txt': `one\n${filler}two\n${filler}three\n`, 'b.txt': FILES['b.txt'] });
    const [one, two, three] = await scene.propose(EDITS[0], { at: 'a.txt', old: 'two', new: '2' }, EDITS[1], EDITS[2]);
    const click = async (command, id) => (await execute(`fleet.${command}`, id), cursor());
    assert.equal(await click('rejectHunk', two), 'a.txt:602');
    assert.equal(await click('acceptHunk', three), 'a.txt:0');
    assert.equal(await click('acceptHunk', one), 'b.txt:0');
  },

  async 'someone who goes on to another file by themselves is not pulled back'(scene) {
    scene.write(FILES);
    const [one, three] = await scene.propose(...EDITS);
    await Promise.all([execute('fleet.rejectHunk', one), execute('fleet.nextHunk', three)]);
    assert.equal(cursor(), 'b.txt:0');
  },

  async 'accepting all leaves a hunk that was just rejected, and the tabs as they were'(scene) {
    scene.write({ ...FILES, 'mine.txt': 'mine' });
    const hunks = await scene.propose(...EDITS);
    await scene.open('a.txt');
    await scene.open('mine.txt');
    scene.review.reject([hunks[1]]);
    const { tabGroups } = vscode.window;
    const changes = [];
    const listener = tabGroups.onDidChangeTabs(({ opened, changed }) =>
      changes.push(...opened, ...changed.filter(({ label }) => label !== 'mine.txt')),
    );
    await scene.review.accept(hunks).finally(() => listener.dispose());
    scene.statesAre('accepted', 'rejected', 'accepted', 'accepted');
    assert.deepEqual(changes, []);
    assert.deepEqual(
      tabGroups.activeTabGroup.tabs.map(({ label }) => label),
      ['a.txt', 'mine.txt'],
    );
    assert.equal(cursor(), 'mine.txt:0');

    const { document } = await scene.open('b.txt');
    await eventually(() => assert.equal(document.getText(), 'FOUR\nfive\n'));
    await execute('undo');
    await eventually(() => scene.holds({ 'b.txt': FILES['b.txt'] }));
  },

  async 'a file is accepted from its side-by-side diff, and the rest rejected at once'(scene) {
    scene.write(FILES);
    await scene.propose(...EDITS);
    await scene.review.showDiff(scene.path('b.txt'));
    const { original, modified } = vscode.window.tabGroups.activeTabGroup.activeTab.input;
    assert.equal((await vscode.workspace.openTextDocument(original)).getText(), FILES['b.txt']);
    assert.equal((await vscode.workspace.openTextDocument(modified)).getText(), 'FOUR\nfive\n');
    await execute('fleet.acceptFile', modified);
    await execute('fleet.rejectAll');
    scene.statesAre('rejected', 'rejected', 'accepted', 'accepted');
    scene.holds({ ...FILES, 'b.txt': 'FOUR\nfive\n' });
  },

  async 'double clicks and overlapping accepts write each hunk once'(scene) {
    scene.write(FILES);
    const [first, ...rest] = await scene.propose(...EDITS);
    const clicks = [first, first].map((id) => execute('fleet.acceptHunk', id));
    await Promise.all([...clicks, scene.review.accept(rest.toReversed()), execute('fleet.acceptAll')]);
    await execute('fleet.acceptHunk', first);
    scene.holds({ 'a.txt': 'one\nand a half\ntwo\nTHREE\n', 'b.txt': 'FOUR\nfive\n' });
  },

  async 'a hunk of an earlier round waits again after Undo, and not after Redo'(scene) {
    scene.write(FILES);
    const [one, three] = await scene.propose(EDITS[0], EDITS[1]);
    await scene.review.accept([one]);
    await scene.review.sendBack(three, 'Why?');
    await scene.run.idle;
    assert(canCheckAgain(scene.run.view));
    await execute('undo');
    await eventually(() => (scene.statesAre('pending'), scene.holds(FILES)));
    await scene.review.settled();
    await execute('redo');
    await eventually(() => (scene.statesAre(), scene.holds({ 'a.txt': 'one\nand a half\ntwo\nthree\n' })));
  },

  async 'a comment goes back to the brain, and the other hunks go on waiting'(scene) {
    scene.write(FILES);
    const hunks = await scene.propose(...EDITS);
    await scene.review.sendBack(hunks[1], 'Keep it lower case.');
    await scene.run.idle;
    assert.match(scene.told, /rejected the change at case \d+\/a\.txt:3\. Keep it lower case\./);
    await scene.review.settled();
    await execute('fleet.acceptAll');
    scene.holds({ 'a.txt': 'one\nand a half\ntwo\nthree\n', 'b.txt': 'FOUR\nfive\n' });
  },
};
