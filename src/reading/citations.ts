import { t } from '@vscode/l10n';
import { isAbsolute } from 'node:path';
import { code, plain } from '../wording/markdown-text';
import { sourcesCalled } from './attribution';
import type { Material } from './material';
import { isPdf, pageAt } from './pdf';
import { isAddress } from './web-page';

/** Code, which is left as it is, or brackets that are no link yet. A path can hold brackets of its own. */
const BRACKETS = /```[^]*?```|`[^`\n]*`|[[【]((?:[^[\]【】\n]|\[[^[\]\n]*\])+?)[\]】](?!\()/g;
/** One of the places in `[a.md:8, 12-14; b.md:28]`. */
const PLACE = /\s*(?:and )?(?:`?(.+?)`?(?:[:：] ?|#))??L?(\d+)(?:[-–]L?(\d+))?`?\s*(?:[,;，；、]|(?=and )|$)/gy;

interface Citation {
  source: string;
  from: number;
  to?: number;
}

/** Makes each citation, such as `[docs/a.md:12]`, a link, or says that it leads nowhere. */
export async function linkCitations(material: Material, text: string): Promise<string> {
  const replacements: string[] = [];
  for (const [whole, inside = ''] of text.matchAll(BRACKETS)) {
    const links = await Promise.all(citationsIn(inside, material.files).map((each) => link(material, each)));
    replacements.push(links.join(', ') || whole);
  }
  return text.replace(BRACKETS, () => replacements.shift()!);
}

/** None, unless the text is nothing but places. */
function citationsIn(text: string, files: string[]): Citation[] {
  const places = [...text.matchAll(PLACE)];
  const isPath = (name = ''): boolean => /[./]/.test(name) || files.includes(name);
  if (places.map(([place]) => place).join('') !== text || !isPath(places[0]?.[1])) return [];
  let source = '';
  return places.map(([, name, from, to]) => {
    const called = name ? sourcesCalled(name, files) : [source];
    source = called.length === 1 ? called[0]! : name!;
    return { source, from: Number(from), to: Number(to) || undefined };
  });
}

/** `label` words the link, given the name of the place. */
export async function link(
  material: Material,
  { source, from, to }: Citation,
  label: (place: string) => string = String,
): Promise<string> {
  if (isAddress(source)) return code(label(source));
  const place = `${source}:${from}${to ? `-${to}` : ''}`;
  const lines = await material.text(source).then(
    (text) => text.split('\n'),
    () => undefined,
  );
  if (!lines && material.files.includes(source)) return `${code(place)} ${t('(not read)')}`;
  if (!lines || from < 1 || from > lines.length || isAbsolute(source)) return `${code(place)} ${t('(no such place)')}`;
  const target = source.split('/').map(encodeURIComponent).join('/').replaceAll('(', '%28').replaceAll(')', '%29');
  if (!isPdf(source)) return `[${plain(label(place))}](${target}#L${from})`;
  return `[${plain(label(t('{0}, page {1}', source, pageAt(lines, from))))}](${target})`;
}
