import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ripgrep } from '../../project/ripgrep';
import { compiledExtension } from './maven-extension';
import type { Plan, Variables } from './reporter';
import { byWrapper, type Runner } from './runner';

const MAX_POM_DEPTH = 4;

export const maven: Runner = {
  detect: byWrapper(/^pom\.xml$/, 'mvn'),
  commandLine: {
    launch: String.raw`(?:mvn|(?:\./)?mvnw(?:\.cmd)?)(?: -[qBo]| --offline)* (?:test|verify)`,
    options: ['-pl'],
    switches: /^(-[qBo]|-am|-Dtest=[\w.#*+,!]+|-D(surefire\.failIfNoSpecifiedTests|failIfNoTests)=false)$/,
  },
  reporter: { prepare: loadExtension },
  failures: [/^\[ERROR\] (?<name>\S+) +(?:-- )?Time elapsed.*<<< /gm],
  separator: /(?<!\(.*)\./,
  appendsArguments: true,
  failureStart: /\[ERROR\] \S+ +(?:-- )?Time elapsed/,
  boilerplate: [/\[INFO\].*/],
};

/** MAVEN_OPTS reaches the project's wrapper script too. Maven splits it at spaces, and takes no quotes. */
async function loadExtension({ records, roots, only }: Plan): Promise<Variables> {
  const extension = !/\s/.test(records) && (await holdsPom(roots)) && (await compiledExtension());
  if (!extension) return {};
  const home = join(records, 'maven');
  await cp(extension, home, { recursive: true });
  // Java has no JSON reader of its own.
  await writeFile(join(home, 'roots'), roots.join('\n'));
  if (only)
    await writeFile(
      join(home, 'only'),
      only.map(({ file = '', name = '' }) => `${file}\t${name.split('\n')[0]}`).join('\n'),
    );
  return { MAVEN_OPTS: { add: `-Dmaven.ext.class.path=${home}`, separator: ' ' } };
}

async function holdsPom(roots: string[]): Promise<boolean> {
  for (const root of roots)
    for await (const pom of ripgrep(['--files', '--glob=pom.xml', `--max-depth=${MAX_POM_DEPTH}`], root)) return !!pom;
  return false;
}
