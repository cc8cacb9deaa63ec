import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { asset } from '../../assets';
import { fleetHome } from '../../project/home';

/** As much of Maven's and JUnit's types as javac must see. At run time the real ones take their place. */
const DECLARATIONS = {
  'org.apache.maven.eventspy.EventSpy': 'interface EventSpy { interface Context {} }',
  'org.junit.platform.engine.TestExecutionResult': 'class TestExecutionResult {}',
  'org.junit.platform.launcher.TestExecutionListener': 'interface TestExecutionListener {}',
  'org.junit.platform.launcher.TestIdentifier': 'class TestIdentifier {}',
  'org.junit.platform.launcher.TestPlan': 'class TestPlan {}',
  'org.junit.runner.Description': 'class Description {}',
  'org.junit.runner.notification.Failure': 'class Failure {}',
  'org.junit.runner.notification.RunListener': 'class RunListener {}',
};

/** The folder of media/probes/maven's classes, compiled once with the JDK that Maven needs. Undefined without one. */
export async function compiledExtension(): Promise<string | undefined> {
  const probe = asset('media/probes/maven');
  const sources = (await readdir(join(probe, 'fleet'))).sort().map((name) => join(probe, 'fleet', name));
  const texts = await Promise.all(sources.map((source) => readFile(source, 'utf8')));
  const version = createHash('sha256').update(texts.join('')).digest('hex').slice(0, 12);
  const compiled = join(fleetHome(), 'probes', `maven-${version}`);
  if (existsSync(compiled)) return compiled;

  await mkdir(dirname(compiled), { recursive: true });
  const work = await mkdtemp(`${compiled}-`);
  try {
    const [declarations, classes] = [join(work, 'declarations'), join(work, 'classes')];
    for (const [type, declaration] of Object.entries(DECLARATIONS)) {
      const file = join(declarations, `${type.replaceAll('.', '/')}.java`);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, `package ${type.replace(`.${basename(file, '.java')}`, '')}; public ${declaration}`);
    }
    await cp(join(probe, 'META-INF'), join(classes, 'META-INF'), { recursive: true });
    const javac = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, 'bin', 'javac') : 'javac';
    const flags = ['-source', '8', '-target', '8', '-proc:none', '-implicit:none', '-cp', declarations, '-d', classes];
    await promisify(execFile)(javac, [...flags, ...sources], { cwd: work });
    await rename(classes, compiled);
  } catch {
    // There is no JDK, or another run compiled it first.
  } finally {
    await rm(work, { recursive: true, force: true });
  }
  return existsSync(compiled) ? compiled : undefined;
}
