import * as z from 'zod';
import type { Catalogue } from '../models/catalogue';
import { estimateTokens } from '../models/prices';
import type { ModelInfo } from '../schemas/model';

/** Beyond this a reader starts to miss things, whatever its context holds. */
const MOST_TOKENS = 150_000;
const LEAST_TOKENS = 8000;
/** A job is spread over at least this many workers, if it is large enough to give each something to read. */
const LEAST_WORKERS = 4;

/** Characters `start` to `end` of a source. */
const pieceSchema = z.object({ source: z.string(), start: z.number(), end: z.number() });
export type Piece = z.infer<typeof pieceSchema>;

/** What one worker reads. */
export const shareSchema = z.object({ pieces: z.array(pieceSchema), tokens: z.number() });
export type Share = z.infer<typeof shareSchema>;

/** How much of a job one worker is given: within its context, and below the size at which its price rises. */
export function shareTokens(
  models: Catalogue,
  model: ModelInfo | undefined,
  jobTokens: number,
  briefTokens: number,
): number {
  const ceiling = Math.min(MOST_TOKENS, model?.price?.above?.tokens ?? Infinity, models.contextTokensOf(model?.id) / 2);
  return Math.max(LEAST_TOKENS, Math.min(ceiling * 0.95 - briefTokens, Math.ceil((jobTokens * 1.1) / LEAST_WORKERS)));
}

/** Packs sources in order, so that neighbours stay together. Only a source that is too large by itself is cut. */
export function cutIntoShares(sources: Iterable<readonly [source: string, text: string]>, limit: number): Share[] {
  const shares: Share[] = [];
  for (const [source, text] of sources) {
    for (let start = 0; start < text.length;) {
      const end = endOfPiece(text, start, limit);
      const tokens = estimateTokens(source + text.slice(start, end)) + 10;
      if (!shares.length || shares.at(-1)!.tokens + tokens > limit) shares.push({ pieces: [], tokens: 0 });
      shares.at(-1)!.pieces.push({ source, start, end });
      shares.at(-1)!.tokens += tokens;
      start = end;
    }
  }
  return shares;
}

function endOfPiece(text: string, start: number, limit: number): number {
  let end = Math.min(text.length, start + Math.floor(limit) * 3);
  for (let tokens; (tokens = estimateTokens(text.slice(start, end))) > limit;)
    end = start + Math.floor(((end - start) * limit) / tokens);
  if (end === text.length) return end;
  const boundaries = ['\n\n', '\n', ' '].map((gap) => text.slice(start, end).lastIndexOf(gap) + 1);
  return start + (boundaries.find((length) => length > (end - start) * 0.8) ?? end - start);
}
