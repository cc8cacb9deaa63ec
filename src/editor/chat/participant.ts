import * as vscode from 'vscode';
import type { Run } from '../../fleet/run';
import { Refusal } from '../../refusal';
import { modeSchema } from '../../schemas/task';
import { plain } from '../../wording/markdown-text';
import { confinement } from '../mentions';
import type { Models } from '../models/models';
import { findObstacle } from '../runs/obstacles';
import type { Runs } from '../runs/runs';
import type { Attention } from '../sidebar/attention';
import { attachments, earlierTurns } from './evidence';
import { narrateInChat } from './narrator';

/** `@fleet`. The brain is the model that is selected in the chat (R4). */
export function chatHandler(runs: Runs, models: Models, attention: Attention): vscode.ChatRequestHandler {
  return async (request, { history }, stream, token) => {
    const brain = models.editor.adopt(request.model);
    const [obstacle] = await Promise.all([findObstacle(models, brain), models.prepare(brain)]);
    if (obstacle) {
      stream.markdown(plain(obstacle.text));
      stream.button(obstacle.fix);
      return {};
    }
    try {
      let run = await begin(runs, request, history, brain);
      for (;;) {
        const stopping = token.onCancellationRequested(() => run.stop());
        if (token.isCancellationRequested) run.stop();
        attention.inChat.add(run);
        await narrateInChat(run, stream, token);
        attention.inChat.delete(run);
        stopping.dispose();
        const next = runs.successorOf(run);
        if (!next) return { metadata: { run: run.view.id, brain: run.view.agents[0]!.model.id } };
        run = next;
      }
    } catch (error) {
      if (error instanceof Refusal) return { errorDetails: { message: error.message } };
      throw error;
    }
  };
}

/** A turn with no command and the same model goes on with the chat's run. Any other starts a new one. */
async function begin(
  runs: Runs,
  { prompt, command, references }: vscode.ChatRequest,
  history: vscode.ChatContext['history'],
  brain: string,
): Promise<Run> {
  const { notes, images, places, paths } = await attachments(references);
  const earlier = history.findLast((turn) => turn instanceof vscode.ChatResponseTurn)?.result.metadata;
  if (!command && earlier?.brain === brain && runs.list().some(({ id }) => id === earlier.run)) {
    const run = runs.open(String(earlier.run));
    run.say([prompt, ...notes.map(({ title, text }) => `${title}:\n${text}`)].join('\n\n'), images);
    return run;
  }
  const mode = modeSchema.parse(command ?? 'fix');
  // `@fleet /fix` alone hands over what was being discussed.
  const problem = prompt.trim() || (history.findLast((turn) => turn instanceof vscode.ChatRequestTurn)?.prompt ?? '');
  const evidence = { notes: [...earlierTurns(history), ...notes], images, places };
  return runs.start({ mode, problem, ...evidence, paths: confinement(mode, paths) }, brain);
}
