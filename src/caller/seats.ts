import { randomUUID } from 'node:crypto';
import { t } from '@vscode/l10n';
import { untilAborted } from '../abort';
import { CALLER } from '../models/caller';
import type { Catalogue } from '../models/catalogue';
import type { Listener, ModelFacts, ModelRequest, Provider, Reply } from '../models/model';
import { BRAIN } from '../runs/view';
import { tierSchema, type ReplyBlock } from '../schemas/model';
import { isTier, tierName } from '../wording/labels';
import { Turn } from './turn';

export const CALLER_BRAIN = `${CALLER}/agent`;

/**
 * The calling agent as a provider. A request waits in its agent's seat until the caller has heard it, as the result of
 * one tool call, and has answered it with the next. So the loop, the log and the rules are those of any other model.
 */
export class Seats implements Provider {
  readonly name = CALLER;
  readonly turns = new Map<string, Turn>();
  onTurn?: () => void;

  constructor(private readonly callerName: string) {}

  /** Workers are those that `brain` would have among the connected models, and otherwise the caller's sub-agents. */
  async joinedTo(connected: Catalogue, brain = CALLER_BRAIN): Promise<Catalogue> {
    const models = connected.with(this);
    const workers = tierSchema.options.filter(isTier).map(async (tier) => {
      const model = await models.forTier(tier, models.describe(brain));
      return [tier, model?.id ?? `${CALLER}/${tier}`] as const;
    });
    return connected.with(this, Object.fromEntries(await Promise.all(workers)));
  }

  describe(model: string): ModelFacts {
    const { callerName } = this;
    return { label: isTier(model) ? t('Sub-agent of {0}, {1}', callerName, tierName(model)) : callerName };
  }

  list = (): Promise<never[]> => Promise.resolve([]);
  peersOf = (): Promise<never[]> => Promise.resolve([]);

  async send(model: string, request: ModelRequest, { agent = BRAIN, signal }: Listener): Promise<Reply> {
    const turn = new Turn(model, request);
    this.turns.set(agent, turn);
    this.onTurn?.();
    try {
      return { blocks: [await untilAborted(turn.reply, signal)], cutOff: false };
    } finally {
      this.turns.delete(agent);
    }
  }

  /** `say` stands for a reply in words, which a caller has no other way to give. */
  answer(agent: string, name: string, input: Record<string, unknown>): void {
    const words = typeof input.text === 'string' ? input.text : '';
    const block: ReplyBlock =
      name === 'say' ? { type: 'text', text: words } : { type: 'call', id: `call_${randomUUID()}`, name, input };
    this.turns.get(agent)?.answer(block);
    this.turns.delete(agent);
  }
}
