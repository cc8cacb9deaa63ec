import type { Project } from '../../project/project';
import { distinctLines, type FileLine } from '../code/source';
import { TEXT_BUDGET } from './bound';
import { cleanLines, plainText } from './clean';
import { condense } from './condense';
import { locateMentions, type Located } from './locate';
import { findMentions } from './mentions';
import { minifiedOrigin } from './minified';
import { byCloseness } from './origin';
import { skim } from './skim';
import { findStale } from './stale';

export interface Trace {
  /** The project's places that the text names, once each: the origin first, then by closeness to it. */
  frames: FileLine[];
  /** The innermost of them in the root error. */
  origin: FileLine | null;
  /** Frames whose quoted source or function name no longer fits the file. */
  stale: FileLine[];
  /** What there is to say if the origin is in a minified file. */
  minified?: string;
  /** The input as the brain gets it: cleaned, folded and bounded. */
  text: string;
}

/** Reads a stack trace, a tool's output or plain prose, from any machine, against this project. */
export async function readTrace(text: string, project: Project): Promise<Trace> {
  const plain = plainText(text);
  const lines = cleanLines(skim(plain));
  const mentions = findMentions(lines);
  if (mentions.length === 0 && plain.length <= TEXT_BUDGET) return { frames: [], origin: null, stale: [], text: plain };

  const located = byCloseness(await locateMentions(mentions, lines, project), lines);
  const frames = framesOf(located);
  return {
    frames,
    origin: frames[0] ?? null,
    stale: framesOf(await findStale(located, lines, project)),
    minified:
      located[0] && (await minifiedOrigin(located.find(({ mention }) => mention.column) ?? located[0], project)),
    text: condense(lines, mentions, located),
  };
}

const framesOf = (located: Located[]): FileLine[] => distinctLines(located.map(({ frame }) => frame));
