import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { eventually } from '../harness/eventually';

/** Loads the extension in this folder beside Fleet. `folder` is where its model's requests and replies are passed. */
export function neighbourIn(folder) {
  const requests = join(folder, 'requests.jsonl');
  return {
    env: { NEIGHBOUR_FOLDER: folder },
    settings: { 'chat.disableAIFeatures': false, 'chat.agentsControl.enabled': 'hidden' },

    prepare({ origin }) {
      const address = `vscode-remote://${new URL(origin).host}${pathToFileURL(import.meta.dirname).pathname}`;
      return { payload: JSON.stringify([['extensionDevelopmentPath', address]]) };
    },

    /** Sets the model's reply for each turn of a conversation, or the agent's calls, and forgets earlier requests. */
    script(...replies) {
      writeFileSync(join(folder, 'replies.json'), JSON.stringify(replies));
      writeFileSync(requests, '');
    },

    /** The longest that the extension host, which this extension shares with Fleet, was held up during some work. */
    async longestStall(editor, work) {
      const file = join(folder, 'stall.txt');
      rmSync(file, { force: true });
      await editor.command('Neighbour: Watch for Stalls');
      await work();
      await editor.command('Neighbour: Report the Longest Stall');
      return eventually(() => JSON.parse(readFileSync(file, 'utf8')));
    },

    requests: () =>
      readFileSync(requests, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}
