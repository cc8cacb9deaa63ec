import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import * as z from 'zod';
import { tool, type Tool } from '../agent/tool';
import { clearCrew, type Hiring } from '../crew/cost-guard';
import { type Catalogue } from '../models/catalogue';
import { estimateTokens } from '../models/prices';
import { messageOf, Refusal } from '../refusal';
import type { Thread } from '../runs/thread';
import { BRAIN } from '../runs/view';
import { planSchema, type Plan } from '../schemas/documents';
import { unreadSchema } from '../schemas/events';
import { tierSchema, modelInfoSchema } from '../schemas/model';
import { NoMaterial, type Material } from './material';
import { cutIntoShares, shareTokens, shareSchema } from './shares';

/** The room that one worker's findings need at least, and may take at most, in the brain's context. */
const FINDINGS_TOKENS = { least: 1000, most: 8000 };
/** Checked on sizes alone, before anything is loaded. */
const MAX_MATERIAL_MB = 500;
const LOADS_AT_ONCE = 16;

const cutSchema = z.object({
  shares: z.array(shareSchema.extend({ part: z.number() })),
  skipped: unreadSchema,
  findingsTokens: z.number(),
});

/** A plan that has been cut to size, and whose crew is cleared to start. */
const waveSchema = cutSchema.extend({ kind: z.literal('wave'), plan: planSchema, models: z.array(modelInfoSchema) });
export type Wave = z.infer<typeof waveSchema>;

const text = z.string().trim().min(1);
const planInput = z.object({
  background: z.string().default(''),
  parts: z.array(z.object({ read: z.array(text).min(1), question: text, form: text, tier: tierSchema })).min(1),
});

export function planTool(hiring: Hiring, material: Material): Tool<Wave> {
  return tool(
    'plan',
    'Every worker gets the background verbatim.',
    planInput,
    async (input, { thread }) => {
      const plan = { ...input, parts: joinAlike(input.parts) };
      const cut = await thread.remember('shares', cutSchema, () => cutToSize(thread, hiring.models, material, plan));
      await thread.record('plan', { plan });
      const openings = cut.shares.map(({ part, tokens }) => ({
        tier: plan.parts[part]!.tier,
        task: plan.parts[part]!.question,
        inputTokens: tokens + estimateTokens(plan.background),
        outputTokens: FINDINGS_TOKENS.least,
      }));
      return { delivered: { kind: 'wave', plan, ...cut, models: await clearCrew(hiring, thread, openings) } as const };
    },
    waveSchema,
  );
}

/** The material is most of the cost, so questions about the same files go to the same workers. */
function joinAlike(parts: Plan['parts']): Plan['parts'] {
  const keyOf = ({ read, tier }: Plan['parts'][number]): string => JSON.stringify([tier, read.toSorted()]);
  return [...new Set(parts.map(keyOf))].map((key) => {
    const alike = parts.filter((part) => keyOf(part) === key);
    const listed = (field: 'question' | 'form'): string =>
      alike.map((part, index) => `(${index + 1}) ${part[field]}`).join('\n');
    return alike.length > 1 ? { ...alike[0]!, question: listed('question'), form: listed('form') } : alike[0]!;
  });
}

async function cutToSize(
  thread: Thread,
  models: Catalogue,
  material: Material,
  { background, parts }: Plan,
): Promise<z.infer<typeof cutSchema>> {
  const { state, signal } = thread;
  const named = parts.map(({ read }) => [...new Set(read.flatMap((pattern) => material.expand(pattern)))]);
  const sizes = await material.sizes(named.flat());
  const megabytes = named.flat().reduce((sum, source) => sum + sizes.get(source)!, 0) / 2 ** 20;
  if (megabytes > MAX_MATERIAL_MB)
    throw tooLarge(`The plan names ${Math.round(megabytes)} MB, and the limit is ${MAX_MATERIAL_MB}.`);

  const texts = new Map<string, string>();
  const skipped: Wave['skipped'] = [];
  await pLimit(LOADS_AT_ONCE).map(new Set(named.flat()), async (source) => {
    signal.throwIfAborted();
    await material.text(source).then(
      (content) =>
        content.trim()
          ? texts.set(source, content)
          : skipped.push({ source, why: t('it is empty'), isNoMaterial: true }),
      (error: unknown) => skipped.push({ source, why: messageOf(error), isNoMaterial: error instanceof NoMaterial }),
    );
  });
  if (!texts.size) {
    await thread.record('accounted', { read: [], skipped, failed: [] });
    throw new Refusal(`Nothing in the plan can be read. ${skipped[0]!.source}: ${skipped[0]!.why}`);
  }

  const jobTokens = named.flat().reduce((sum, source) => sum + estimateTokens(texts.get(source) ?? ''), 0);
  const shares: Wave['shares'] = [];
  for (const [part, { tier, question, form }] of parts.entries()) {
    const model = await models.forTier(tier, state.brain);
    const limit = shareTokens(models, model, jobTokens, estimateTokens(background + question + form));
    const own = named[part]!.map((source) => [source, texts.get(source) ?? ''] as const);
    shares.push(...cutIntoShares(own, limit).map((share) => ({ ...share, part })));
  }

  // The other half is for cross-checking and the report.
  const heard = state
    .agent(BRAIN)
    .history.reduce((sum, event) => sum + (event.type === 'told' ? estimateTokens(event.text) : 0), 0);
  const room = models.contextTokensOf(state.brain.id) / 2 - heard;
  if (shares.length * FINDINGS_TOKENS.least > room) {
    throw tooLarge(
      `It would take ${shares.length} workers, and your context holds the findings of ${Math.max(0, Math.floor(room / FINDINGS_TOKENS.least))}.`,
    );
  }
  return { shares, skipped, findingsTokens: Math.min(FINDINGS_TOKENS.most, Math.floor(room / shares.length)) };
}

const tooLarge = (why: string): Refusal =>
  new Refusal(
    `No worker was started. ${why} Narrow the patterns, for instance to the files that a search finds, or tell the user which folders to run it on in turn.`,
  );
