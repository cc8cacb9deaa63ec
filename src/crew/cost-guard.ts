import { t } from '@vscode/l10n';
import * as z from 'zod';
import { NO_USAGE } from '../models/ledger';
import { costOf } from '../models/prices';
import { Refusal } from '../refusal';
import type { Job } from '../round/job';
import type { Thread } from '../runs/thread';
import { modelInfoSchema, type ModelInfo, type Tier } from '../schemas/model';
import { agreed, type Estimate } from '../schemas/questions';
import type { Mode } from '../schemas/task';

/** The most workers that a run may have, over all its rounds, before the user is asked (R18). */
const UNCONFIRMED_CREW: Record<Mode, number> = { fix: 3, advise: 3, orchestrate: 6 };

/** A worker that is wanted, with the tokens that it will read and is likely to write. */
export interface Opening {
  tier: Tier;
  task: string;
  inputTokens: number;
  outputTokens: number;
}

export type Hiring = Pick<Job, 'round' | 'user' | 'models' | 'budget' | 'recovery'>;

/** The model for each opening, once the crew is cleared to start. A `Refusal` tells the brain to make do with fewer. */
export function clearCrew(hiring: Hiring, thread: Thread, openings: Opening[]): Promise<ModelInfo[]> {
  const { round, user, budget, recovery } = hiring;
  const { state } = thread;
  return thread.remember('crew', z.array(modelInfoSchema), async (inner) => {
    const byTier = new Map<Tier, ModelInfo>();
    for (const tier of new Set(openings.map((opening) => opening.tier))) {
      byTier.set(tier, (await hiring.models.forTier(tier, state.brain)) ?? (await recovery.substitute(inner, tier)));
    }
    const models = openings.map(({ tier }) => byTier.get(tier)!);
    const workers = openings.map((opening, index) => ({
      model: models[index]!.label,
      task: opening.task,
      estimate: estimate(opening, models[index]!),
    }));
    const earlier = state.workers.length;
    const highUsd = workers.reduce((sum, worker) => sum + (worker.estimate?.highUsd ?? 0), 0);
    const passesBudget = highUsd > budget.leftUsd;
    if (!openings.length || (!passesBudget && earlier + openings.length <= UNCONFIRMED_CREW[state.task.mode]))
      return models;

    // The brain's review has to be paid for as well.
    const review = estimate({ inputTokens: workers.length * 500, outputTokens: 2000 }, state.brain)?.highUsd ?? 0;
    const budgetUsd = passesBudget ? Math.ceil((budget.spentUsd + highUsd + review) * 10) / 10 : undefined;
    const answer = await user.ask(inner, { kind: 'crew', earlier, workers, budgetUsd });
    if (answer.choice === 'smaller')
      throw new Refusal('Nothing was dispatched. The user wants a smaller or cheaper crew.');
    if (!agreed(answer))
      throw round.stop({ outcome: 'stopped', cause: t('The crew was not confirmed, so nothing was dispatched.') });
    if (budgetUsd && answer.choice !== 'within') await inner.record('budgetRaised', { budgetUsd });
    return models;
  });
}

/** From one clean request to a worker that reads on, thinks at length and is corrected. */
function estimate(
  { inputTokens, outputTokens }: Omit<Opening, 'tier' | 'task'>,
  { price }: ModelInfo,
): Estimate | undefined {
  if (!price) return undefined;
  return {
    lowUsd: costOf({ ...NO_USAGE, input: inputTokens * 0.7, output: outputTokens / 2 }, price),
    highUsd: costOf({ ...NO_USAGE, cacheWrite: inputTokens, output: outputTokens * 4 }, price),
  };
}
