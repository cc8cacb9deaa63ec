import type { Run } from '../../fleet/run';
import { providerNameOf } from '../../models/catalogue';
import type { Runs } from './runs';

/** The questions in which a run waits for a key, each with the name of the provider that turned it down. */
export const keyQuestionsOf = (run: Run): { id: string; provider: string }[] =>
  run.view.questions.flatMap(({ id, question }) =>
    question.kind === 'retry' && question.failure === 'key'
      ? [{ id, provider: providerNameOf(question.model ?? '') }]
      : [],
  );

/** A key that has just been saved is what these runs were waiting for. */
export function retryWithKey(runs: Runs, provider: string): void {
  for (const run of runs.all) {
    for (const { id } of keyQuestionsOf(run).filter((asked) => asked.provider === provider))
      runs.answer(run.view.id, id, { choice: 'yes' });
  }
}
