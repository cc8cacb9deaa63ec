import * as z from 'zod';
import { parseMended } from '../agent/mend-input';
import { tool, type Tool } from '../agent/tool';
import { inFile } from '../agent/tools/edit-input';
import type { Hiring } from '../crew/cost-guard';
import type { Draft } from '../draft/draft';
import { Refusal } from '../refusal';
import type { RunLog } from '../runs/log';
import { BRAIN } from '../runs/view';
import { specSchema, orderSchema, type Spec, type Order } from '../schemas/documents';
import { editedFileSchema } from '../schemas/events';
import { formatPlace, type Place } from '../schemas/place';
import { commitWork, readWork, resolvePlace, workInput } from './work';

/** Not where the word is a name in the code, as in `Maybe.of`. */
const HEDGE = /(?<![`.])\b(probably|perhaps|presumably|maybe|most likely)\b(?![`(<]|\.\w)|大概|也许|或许|可能是/i;

/** A path can hold spaces, so all that comes before the line number is tried as one. */
const STARTS_WITH_PLACE =
  /^`?(.+?(?::\d+(?:-\d+)?|\.\w+#[\w$.]+))(?::\d+|(?:,\d+(?:-\d+)?)+)?`?[:：,，]?\s*(?:[:—–-]+\s+|[—–])?(\S[^]*)$/;
const HOLDS_PLACE = /[\w./-]+\.[a-z]+:\d+(?:-\d+)?/i;

const diagnosisInput = z.object({
  cause: z.string().trim().min(1).optional(),
  chain: z.array(z.string()).min(1).optional(),
  cases: z.array(z.string().trim().min(1)).optional(),
});
const specInput = diagnosisInput.extend(workInput.shape);

const stagedSchema = z.object({ spec: specSchema, staged: z.array(editedFileSchema) });

export function specTool(draft: Draft, hiring: Hiring): Tool<Order> {
  const description =
    'cause: one sentence. chain: cause to symptom, each a brief file:line what happens. A later spec keeps those unless given. An edit with no why shares the last. tests: existing ones that show the bug, as file#title. checks: what no test shows; failsWith is in their output before the fix. behaviour: what only a person can judge. after counts from 1. test marks a test outside test files.';
  return tool(
    'spec',
    description,
    specInput,
    async (given, { thread }) => {
      const { spec, staged } = await thread.remember('staged', stagedSchema, async () => {
        const { cause, chain: links, ...input } = { ...diagnosisSoFar(thread.log), ...given };
        if (!cause || !links) throw new Refusal('Give the cause and its chain.');
        if (HEDGE.test(cause))
          throw new Refusal('A guess is not a root cause. Make sure, or end by saying what you have ruled out.');
        const chain = await readChain(draft, links);
        const { work, staged } = await readWork(draft, input);
        return { spec: { cause, chain, ...work }, staged };
      });
      await thread.record('spec', { spec });
      const background = [
        `Root cause: ${spec.cause}`,
        ...spec.chain.map(({ place, text }) => `- ${formatPlace(place)} ${text}`),
      ].join('\n');
      return { delivered: { ...(await commitWork(hiring, thread, spec, staged)), background, frozen: [] } };
    },
    orderSchema,
  );
}

/** The newest of each part that the brain has given in this round, in a refused spec too. A follow-up starts afresh. */
function diagnosisSoFar({ events }: RunLog): z.output<typeof diagnosisInput> {
  return events
    .slice(events.findLastIndex(({ type }) => type === 'roundStarted'))
    .flatMap((event) => (event.type === 'replied' && event.agent === BRAIN ? event.blocks : []))
    .map((block) => block.type === 'call' && block.name === 'spec' && parseMended(diagnosisInput, block.input).data)
    .reduce<z.output<typeof diagnosisInput>>((earlier, later) => ({ ...earlier, ...later }), {});
}

/** Each link is tied to a place that is really there. Words with no place of their own go on from the link before. */
async function readChain(draft: Draft, links: string[]): Promise<Spec['chain']> {
  const chain: Spec['chain'] = [];
  for (const written of links) {
    const link = inFile(chain.at(-1)?.place.file ?? '', written.trim());
    const [, lead, rest] = STARTS_WITH_PLACE.exec(link) ?? [];
    const place = lead ? await existingPlace(draft, lead) : undefined;
    const inner = place ? undefined : HOLDS_PLACE.exec(link)?.[0];
    const found = place ?? (inner ? await existingPlace(draft, inner) : undefined);
    if (found) chain.push({ place: found, text: place ? rest! : link });
    else if (inner) throw new Refusal(`The chain names ${inner}, which does not exist.`);
    else if (chain.length) chain.at(-1)!.text += `; ${link}`;
    else throw new Refusal(`Each link of the chain starts with file:line. This one does not: ${link}`);
  }
  return chain;
}

async function existingPlace(draft: Draft, at: string): Promise<Place | undefined> {
  const place = await resolvePlace(draft, at);
  const file = await draft.read(place.file);
  return file && (place.from ?? 1) <= file.rawLines.length ? place : undefined;
}
