import type { Evidence } from '../../schemas/evidence';
import type { LineRange, Section } from '../code/source';
import type { Suspect } from './rank';

/** These keep their order in the text. The rest are grouped by file, which says each path once. */
const LEADERS = 5;
/** A search is far less sure than a run, so its long tail is not worth paying for. */
const CHARACTERS = { ran: 1100, searched: 560 };
/** Lines take as many tokens as a name. A short function is read whole, so an unlikely one needs only its name. */
const SHORT_LINES = 30;
/** A bystander, and code that a run did not execute, is listed only where it ranks this high. */
const LAST_PLACE_FOR_UNLIKELY = 10;

/** The best suspects by name and lines. The first is left out where the evidence has `shown` all of it. */
export function indexOf(suspects: Suspect[], shown?: LineRange): { index: Evidence['index']; text: string } {
  const [first] = suspects;
  const isShown = first?.section.startLine === shown?.startLine && first?.section.endLine === shown?.endLine;
  const isRun = suspects.some(({ ran }) => ran);
  const worthy = suspects.filter(
    ({ ran, isBystander }, place) => place < LAST_PLACE_FOR_UNLIKELY || ((ran || !isRun) && !isBystander),
  );

  const listed: Section[] = [];
  for (const { section } of worthy.slice(isShown ? 1 : 0)) {
    if (listed.length >= LEADERS && render([...listed, section]).length > CHARACTERS[isRun ? 'ran' : 'searched']) break;
    listed.push(section);
  }
  const title = `Suspects by ${isRun ? 'what the failure ran' : 'search'}, likeliest first`;
  return {
    index: listed.map(({ file, name, startLine, endLine }) => ({ file, name, startLine, endLine })),
    text: listed.length ? `${title}\n${render(listed)}` : '',
  };
}

function render(sections: Section[]): string {
  const leading: Section[][] = [];
  for (const section of sections.slice(0, LEADERS)) {
    if (leading.at(-1)?.[0]!.file === section.file) leading.at(-1)!.push(section);
    else leading.push([section]);
  }
  const rest = sections.slice(LEADERS);
  const files = [...new Set(rest.map(({ file }) => file))];
  const trailing = files.map((file) => rest.filter((section) => section.file === file));
  return [
    ...leading.map((group) => renderFile(group, 0)),
    ...(rest.length ? ['Less likely', ...trailing.map((group) => renderFile(group, SHORT_LINES))] : []),
  ].join('\n');
}

/** A class is named once for a run of its methods: `Cart.add 3-9, .total 11-14`. */
function renderFile(sections: Section[], namedUpTo: number): string {
  const ownerOf = (section?: Section): string => /^[\w$.]+(?=\.[^.]+$)/.exec(section?.name ?? '')?.[0] ?? '';
  const entries = sections.map((section, at) => {
    const name = section.name.slice(ownerOf(section) === ownerOf(sections[at - 1]) ? ownerOf(section).length : 0);
    const { isFunction, startLine, endLine } = section;
    return isFunction && endLine - startLine < namedUpTo ? name : `${name} ${startLine}-${endLine}`;
  });
  return `${sections[0]!.file}: ${entries.join(', ')}`;
}
