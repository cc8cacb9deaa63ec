import { posix } from 'node:path';
import type { Project } from '../project/project';
import type { Command } from '../schemas/task';
import { managerOf } from './adapters/package-script';
import { foldersAbove, type ProjectFolder } from './folders';
import { GATE_KINDS, GATE_TOOLS, type GateKind } from './gate-tools';
import { commandsInTrees, type Tree } from './monorepo';
import { scriptsIn, stepsOf } from './script-steps';
import { testCommand } from './test-command';

export { newErrors } from './gate-errors';

/** A command and the steps that it comes to. */
interface Job {
  command: string;
  cwd: string;
  steps: string[];
}

interface Gate extends Job {
  kind: GateKind;
  /** The name of its script or target. */
  script?: string;
  /** For a bare tool, any step that runs it, whatever the flags. */
  step?: RegExp;
}

/** A folder's gate of each kind is the first of these that it has. */
const NAMES: Record<GateKind, string[]> = {
  lint: ['lint:check', 'lint', 'eslint', 'lint:js', 'lint:eslint', 'test:lint'],
  types: [
    'typecheck',
    'type-check',
    'check-types',
    'check:types',
    'types:check',
    'test:types',
    'lint:types',
    'tsc',
    'types',
    'mypy',
  ],
  check: ['check'],
  build: ['build', 'compile'],
};

export const NEVER_ENDS =
  /--watch\w*(?![\w=-])|--watch\w*=true|\b(tsc|webpack|rollup|babel|swc|sass|vite)\b.* -w\b|\b(nodemon|chokidar|onchange|watchexec|tsc-watch|esw|cargo watch|vitest (watch|dev)|webpack (serve|watch))(?![\w-])/;
/** That takes a daemon and the network, and is no check of the code. */
const BUILDS_IMAGE = /\b(docker|podman)([ -]compose| image)? buildx?\b/;
const IN_EVERY_PACKAGE =
  /^(?!.* (--filter|--scope|--since|-F)\b)(.* (--workspaces|-ws|-r|--recursive)\b|turbo |lerna )/;

/** The linter, type check and build of the packages that hold these files, the cheapest first. */
export const gateCommands = (project: Project, changedPaths: string[]): Promise<Command[]> =>
  commandsInTrees(project, changedPaths, gatesOfTree);

async function gatesOfTree({ whole, changed }: Tree): Promise<Gate[]> {
  const [gates, tests]: [Gate[], Job[]] = [[], []];
  // Files of one type in one folder have the same gates.
  for (const file of new Map(changed.map((path) => [`${posix.dirname(path)}/${posix.extname(path)}`, path])).values()) {
    const folders = await foldersAbove(whole, whole.roots[0]!, posix.dirname(file));
    const found = await Promise.all(folders.map((folder) => gatesIn(folder, file)));
    for (const kind of GATE_KINDS)
      gates.push(...(found.map((own) => own.filter((gate) => gate.kind === kind)).find((own) => own.length) ?? []));

    const test = await testCommand(whole, file);
    const folder = folders.find(({ path }) => path === (test?.cwd ?? ''));
    if (test && folder)
      tests.push({ ...test, cwd: folder.path, steps: stepsOf(test.command, await scriptsIn(folder)) });
  }

  // The widest first, so that a gate is dropped for the one that runs it.
  const kept: Gate[] = [];
  for (const gate of gates.toSorted(widestFirst)) {
    const runsTests = gate.kind === 'check' && tests.some((test) => isRunBy(test, [gate]));
    if (!runsTests && !isRunBy(gate, [...tests, ...kept])) kept.push(gate);
  }
  const cost = ({ kind }: Gate): number => GATE_KINDS.indexOf(kind);
  return gates.filter((gate) => kept.includes(gate)).sort((a, b) => cost(a) - cost(b));
}

const widestFirst = (a: Gate, b: Gate): number => a.cwd.length - b.cwd.length || b.steps.length - a.steps.length;

async function gatesIn(folder: ProjectFolder, file: string): Promise<Gate[]> {
  const scripts = await scriptsIn(folder);
  const cwd = folder.path;
  const launchers = { [managerOf(folder).replace(/( run)?$/, ' run')]: scripts.npm, make: scripts.make };
  const gates: Gate[] = [];
  for (const kind of GATE_KINDS) {
    for (const [launch, known] of Object.entries(launchers)) {
      // In a Makefile, `check` runs the tests.
      if (kind === 'check' && launch === 'make') continue;
      const named = NAMES[kind]
        .filter((script) => known.has(script))
        .map((script) => ({ script, command: `${launch} ${script}`, steps: stepsOf(`${launch} ${script}`, scripts) }))
        .find(
          ({ steps }) => steps.length > 0 && !steps.some((step) => NEVER_ENDS.test(step) || BUILDS_IMAGE.test(step)),
        );
      if (named) gates.push({ ...named, kind, cwd });
    }
  }
  for (const tool of GATE_TOOLS) {
    const command = tool.files.test(file) && (await tool.detect(folder));
    if (command) gates.push({ command, cwd, kind: tool.kind, step: tool.step, steps: [] });
  }
  return gates;
}

function isRunBy({ cwd, steps, step, script }: Job & Partial<Gate>, jobs: Job[]): boolean {
  const here = jobs.flatMap((job) => (job.cwd === cwd ? job.steps : []));
  if (step) return here.some((other) => step.test(other));
  const above = jobs.flatMap((job) => (job.cwd !== cwd && job.cwd === '' ? job.steps : []));
  return (
    steps.every((own) => here.includes(own)) ||
    above.some((other) => IN_EVERY_PACKAGE.test(other) && other.split(' ').includes(script ?? ''))
  );
}
