import { messageOf } from '../refusal';
import { attribute, sourcesCalled, type Mention } from './attribution';
import type { Material } from './material';
import { fold, lineOf } from './passages';
import { quotationsIn, type Quotation } from './quotations';

/** What came of looking a quotation up. One that is not where it was said to be can still have a `place`. */
export type Lookup =
  | { result: 'found'; place: Required<Mention>; isAsCited: boolean }
  | { result: 'notFound'; named?: string; place?: Required<Mention> }
  | { result: 'unchecked'; named: string; why: string };

/** Looks quotations up in their sources, for a worker's findings and the brain's words alike. */
export class QuotationCheck {
  private readonly sources: string[];
  private readonly folded = new Map<string, string>();

  constructor(
    private readonly material: Material,
    /** What the writer has seen, which is searched for a quotation that names no source or the wrong one. */
    private readonly seen: string[],
    /** The line from which to look in each source. Findings come in its order, which tells repeated words apart. */
    private readonly reached = new Map<string, number>(),
  ) {
    this.sources = [...new Set([...seen, ...material.files])];
  }

  async inText(text: string, known?: string[]): Promise<(Quotation & Lookup)[]> {
    const quotations = quotationsIn(text, known).filter(({ words }) => !this.called(words.replace(/:\d+$/, '')).length);
    const checked: (Quotation & Lookup)[] = [];
    for (const [index, mentions] of attribute(text, quotations, this.sources).entries()) {
      const quotation = quotations[index]!;
      if (mentions.length || !quotation.isDoubtful)
        checked.push({ ...quotation, ...(await this.lookUp(quotation.words, mentions)) });
    }
    // A line that quotes the source it names can quote another as well, such as the rule that the first one breaks.
    const lineStart = ({ start }: Quotation): number => text.lastIndexOf('\n', start);
    const found = checked.filter((each) => each.result === 'found');
    return checked.map((each) => {
      if (each.result !== 'notFound' || !each.place) return each;
      const isBeside = found.some((other) => other.place.source === each.named && lineStart(other) === lineStart(each));
      return isBeside ? { ...each, result: 'found', place: each.place, isAsCited: false } : each;
    });
  }

  inSource(name: string, words: string): Promise<Lookup> {
    const mentions = this.called(name).map((source) => ({ source }));
    return this.lookUp(words, mentions);
  }

  private called(name: string): string[] {
    return sourcesCalled(name, this.sources);
  }

  private async lookUp(words: string, mentions: Mention[]): Promise<Lookup> {
    let unreadable: Lookup | undefined;
    for (const mention of mentions) {
      try {
        const place = await this.find(words, mention);
        if (place) return { result: 'found', place, isAsCited: mention === mentions[0] && place.line === mention.line };
      } catch (error) {
        unreadable ??= { result: 'unchecked', named: mention.source, why: messageOf(error) };
      }
    }
    if (unreadable) return unreadable;
    const named = mentions[0]?.source;
    for (const source of this.seen) {
      const place = await this.find(words, { source }).catch(() => undefined);
      if (place) return named ? { result: 'notFound', named, place } : { result: 'found', place, isAsCited: false };
    }
    return { result: 'notFound', named };
  }

  private async find(words: string, { source, line: cited }: Mention): Promise<Required<Mention> | undefined> {
    if (!this.folded.has(source)) this.folded.set(source, fold(await this.material.text(source)));
    const line = lineOf(this.folded.get(source)!, words, cited ?? this.reached.get(source));
    if (!line) return undefined;
    this.reached.set(source, line + 1);
    return { source, line };
  }
}
