import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { asPattern } from '../text';
import { maven } from './adapters/maven';
import type { Folder } from './adapters/runner';
import { parseManifest, type ProjectFolder } from './folders';
import { isInTestFolder } from './test-files';

/** A kind of monorepo whose packages are tested one by one. */
export interface WorkspaceKind {
  /** The file that makes a folder a package. */
  manifest: string;
  /** Globs for the packages, if this folder is the top of such a monorepo. */
  members(top: ProjectFolder): Promise<string[] | undefined>;
  describe(manifest: string): { name?: string; needs: string[] };
  /** A package can use its sibling without declaring it. These are the files to search, and what an import looks like. */
  sources: string;
  importOf(name: string, folderName: string): string;
}

const names = z.array(z.string());
const versions = z.record(z.string(), z.string()).catch({});

const npmTop = z.object({ workspaces: names.or(z.object({ packages: names }).transform(({ packages }) => packages)) });
const npmPackage = z.object({
  name: z.string().optional(),
  dependencies: versions,
  devDependencies: versions,
  peerDependencies: versions,
  optionalDependencies: versions,
});

const npm: WorkspaceKind = {
  manifest: 'package.json',
  members: async (top) =>
    parseManifest(await top.text('pnpm-workspace.yaml'), parseYaml, z.object({ packages: names }))?.packages ??
    parseManifest(await top.text('package.json'), JSON.parse, npmTop)?.workspaces,
  describe(manifest) {
    const { name, ...groups } = parseManifest(manifest, JSON.parse, npmPackage) ?? npmPackage.parse({});
    const needs = Object.values(groups)
      .flatMap((group) => Object.entries(group))
      .map(([alias, version]) => /^(?:workspace|npm):(.+)@/.exec(version)?.[1] ?? alias);
    return { name, needs };
  },
  sources: '*.{js,jsx,cjs,mjs,ts,tsx,cts,mts,vue,svelte,json}',
  importOf: (name, folderName) =>
    String.raw`(from|import|require)\s*\(?\s*["']${asPattern(name)}["'/]|\.\./([^\s"']+/)?${asPattern(folderName)}["'/]`,
};

const SAMPLES = /(^|\/)[_.]?(examples?|samples?|demos?|docs?|bench\w*|templates?|vendor|third.party)\//;

/** A repository may hold several packages and list them nowhere. `joins` is in the manifest of one that may use the others. */
async function undeclaredMembers(top: ProjectFolder, manifest: string, joins: RegExp): Promise<string[] | undefined> {
  const members: string[] = [];
  for (const file of top.path ? [] : await top.files()) {
    const isPackage = file.endsWith(`/${manifest}`) && !SAMPLES.test(file) && !isInTestFolder(file);
    if (isPackage && joins.test(await top.text(file))) members.push(posix.dirname(file));
  }
  return members.length ? members : undefined;
}

const go: WorkspaceKind = {
  manifest: 'go.mod',
  async members(top) {
    const uses = (await top.text('go.work')).replace(/\/\/.*/g, '').match(/(?<=^use\b)\s*(\([^)]*\)|\S+)/gm);
    return uses?.flatMap((use) => use.match(/[^\s()"]+/g) ?? []) ?? undeclaredMembers(top, 'go.mod', /=> \.\.?\//);
  },
  describe: (manifest) => ({
    name: /^module\s+"?([^\s"]+)/m.exec(manifest)?.[1],
    needs: manifest.match(/[^\s"]+(?="? v\d)/g) ?? [],
  }),
  sources: '*.go',
  importOf: (name) => `"${asPattern(name)}["/]`,
};

const uvTop = z.object({
  tool: z.object({ uv: z.object({ workspace: z.object({ members: names, exclude: names.catch([]) }) }) }),
});
const requirementGroups = z.record(z.string(), z.array(z.unknown())).catch({});
const uvPackage = z.object({
  project: z.object({ name: z.string(), dependencies: names.catch([]), 'optional-dependencies': requirementGroups }),
  'dependency-groups': requirementGroups,
});
const moduleName = (requirement: string): string =>
  /^[\w.-]*/
    .exec(requirement)![0]
    .toLowerCase()
    .replace(/[-_.]+/g, '_');

const uv: WorkspaceKind = {
  manifest: 'pyproject.toml',
  async members(top) {
    const workspace = parseManifest(await top.text('pyproject.toml'), parseToml, uvTop)?.tool.uv.workspace;
    if (!workspace) return undeclaredMembers(top, 'pyproject.toml', /^\[project\]/m);
    return [...workspace.members, ...workspace.exclude.map((glob) => `!${glob}`)];
  },
  describe(manifest) {
    const read = parseManifest(manifest, parseToml, uvPackage);
    if (!read) return { needs: [] };
    const { name, dependencies, 'optional-dependencies': extras } = read.project;
    const needs = [dependencies, ...Object.values(extras), ...Object.values(read['dependency-groups'])].flat();
    return { name: moduleName(name), needs: needs.filter((need) => typeof need === 'string').map(moduleName) };
  },
  sources: '*.py',
  importOf: (name) => String.raw`^\s*(from|import)\s+${asPattern(name)}\b`,
};

export const WORKSPACE_KINDS = [npm, go, uv];

/** Monorepos that one command tests from the top. */
export const TESTED_FROM_TOP: { nests: boolean; detect(top: Folder): Promise<string | false | undefined> }[] = [
  {
    nests: false,
    detect: async (top) => /^\[workspace[.\]]/m.test(await top.text('Cargo.toml')) && 'cargo test --workspace',
  },
  // Started in a module, Maven would take its siblings from ~/.m2 and never see the change.
  { nests: true, detect: async (top) => (await top.text('pom.xml')).includes('<modules>') && maven.detect?.(top) },
];
