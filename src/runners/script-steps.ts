import picomatch from 'picomatch';
import * as z from 'zod';
import type { Folder } from './adapters/runner';
import { parseManifest } from './folders';

/** A folder's package.json scripts and Makefile targets, each as the command lines that it runs. */
export interface Scripts {
  npm: Map<string, string>;
  make: Map<string, string>;
}

const packageSchema = z.object({ scripts: z.record(z.string(), z.unknown()) });
const MAKE_RULE = /^([\w./ -]+?) *::?(?![:=])([^\n=#;]*)(?:;(.*)|#.*)?$((?:\n(?:\t.*|#.*|$))*)/gm;

export async function scriptsIn(folder: Folder): Promise<Scripts> {
  const scripts = parseManifest(await folder.text('package.json'), JSON.parse, packageSchema)?.scripts ?? {};
  const npm = new Map<string, string>();
  for (const [name, body] of Object.entries(scripts)) if (typeof body === 'string') npm.set(name, body);

  const make = new Map<string, string>();
  const makefile = (await folder.text('Makefile')).replaceAll('\r', '').replaceAll('\\\n', ' ');
  for (const [, targets = '', needs = '', inline = '', recipe = ''] of makefile.matchAll(MAKE_RULE)) {
    const lines = [...wordsOf(needs).map((need) => `make ${need}`), inline, recipe.replace(/^\t[@+-]*/gm, '')];
    for (const target of wordsOf(targets)) make.set(target, [make.get(target), ...lines].join('\n'));
  }
  return { npm, make };
}

/** The commands that a command line comes to, once the scripts and targets that it calls are spelt out. */
export function stepsOf(line: string, scripts: Scripts, calling: string[] = []): string[] {
  return line
    .split(/&&|[;\n]/)
    .map((step) => wordsOf(step).join(' '))
    .filter((step) => step && !step.startsWith('#') && !calling.includes(step))
    .flatMap((step) => {
      const bodies = bodiesCalledBy(step, scripts);
      return bodies.length > 0 ? stepsOf(bodies.join('\n'), scripts, [...calling, step]) : step.replace(/^npx /, '');
    });
}

function bodiesCalledBy(step: string, { npm, make }: Scripts): string[] {
  const plain = step.replace(/ (-s|--silent|--if-present)(?= |$)/g, '');
  const targets = /^(?:make|\$[({]MAKE[)}]) ([\w./ -]+)$/.exec(plain)?.[1];
  if (targets && wordsOf(targets).every((target) => make.has(target)))
    return wordsOf(targets).map((target) => make.get(target)!);

  const [, script = '', passed = ''] =
    /^(?:(?:npm|pnpm|yarn|bun)(?: run| run-script)?|node --run) (\S+)(?: --( .*))?$/.exec(plain) ?? [];
  if (npm.has(script)) return [npm.get(`pre${script}`) ?? '', npm.get(script) + passed, npm.get(`post${script}`) ?? ''];

  const patterns = /^(?:npm-run-all|run-[sp]) /.test(plain)
    ? wordsOf(plain.replace(/["']/g, '')).slice(1)
    : (/^concurrently /.test(plain) && plain.match(/(?<=\b(?:npm|pnpm|yarn)(?::| run ))[\w:*-]+/g)) || [];
  const isCalled = picomatch(patterns.map((pattern) => pattern.replaceAll(':', '/')));
  return [...npm.keys()].filter((name) => isCalled(name.replaceAll(':', '/'))).map((name) => `npm run ${name}`);
}

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];
