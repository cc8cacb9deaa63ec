// A user with no key of Anthropic's, whose only models are those of their own server.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startOpenAi } from '../server/openai';
import { script } from '../server/script';
import { accept, assignment, delegated, edit, SHOP } from '../support/shop';
import { openEditor } from './harness';
import * as user from './support';

const { button, choose, enter, quickInput, settingsOf, soon } = user;
const folder = user.fileFolder(SHOP);
let editor, anthropic, studio;

beforeAll(async () => {
  const answer = script({ brain: [delegated(assignment('Multiply.')), accept()], workers: { Multiply: [edit()] } });
  anthropic = await user.scriptedServer();
  studio = await startOpenAi({ key: 'none', models: ['qwen-large', 'qwen-small'], answer });
  editor = await openEditor({
    folder,
    env: { ANTHROPIC_BASE_URL: anthropic.url, ANTHROPIC_API_KEY: '' },
    settings: {
      'fleet.endpoints': [{ name: 'studio', url: studio.url, api: 'openai' }],
      'fleet.brain': 'studio/qwen-large',
    },
  });
  await user.fleetInstalled(editor);
});
afterAll(() => Promise.all([editor, anthropic, studio].map((each) => each?.close())));
user.pictureEach(() => editor);

test('the list of brains ends with the way to get more, where an empty key leaves the brain as it is', async () => {
  await editor.command('Fleet: Choose Brain');
  await choose(editor, 'Connect a model');
  await choose(editor, 'Anthropic API key');
  await enter(editor, 'API key for Anthropic', '');
  await quickInput(editor).getByText('No API key is set.').first().waitFor();
  await editor.screenshot('empty-key');
  await editor.page.keyboard.press('Escape');
  expect(settingsOf(editor)['fleet.brain']).toBe('studio/qwen-large');
});

test('a worker’s model is chosen where it is missing, and kept for later runs', async () => {
  const sidebar = await user.newRun(editor);
  await user.send(sidebar, 'The total is wrong.');
  await button(sidebar, 'Choose a model…').click();
  await choose(editor, 'qwen-small');

  await button(sidebar, 'Accept all').waitFor();
  expect(studio.exchanges.map(({ request }) => request.model)).toEqual(['qwen-large', 'qwen-small', 'qwen-large']);
  await soon(() => settingsOf(editor)['fleet.endpoints']).toMatchObject([{ worker: 'studio/qwen-small' }]);
});
