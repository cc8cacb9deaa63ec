import { t } from '@vscode/l10n';
import { stat } from 'node:fs/promises';
import { withLineFeeds } from '../draft/edits';
import { pathMatcher } from '../draft/search';
import { folderMap } from '../project/folder-map';
import { ripgrep } from '../project/ripgrep';
import { isSecretFile } from '../project/secrets';
import { Refusal } from '../refusal';
import type { Job } from '../round/job';
import { agreed } from '../schemas/questions';
import { isPdf, pdfText } from './pdf';
import { isAddress, pageText } from './web-page';

const MAP_LINES = 150;

type MaterialJob = Pick<Job, 'draft' | 'round' | 'state' | 'user' | 'mask'>;

/** What an Orchestrator run may read: the workspace's files, within any paths that the user named, and allowed web pages. */
export class Material {
  private readonly texts = new Map<string, Promise<string>>();

  private constructor(
    private readonly job: MaterialJob,
    readonly files: string[],
  ) {}

  static async open(job: MaterialJob): Promise<Material> {
    const { project } = job.draft;
    const named = job.state.task.paths ?? [];
    const all = await project.files();
    const files = new Set(named.length ? [] : all);
    for (const name of named.filter((path) => !isAddress(path))) {
      const path = await project.resolve(name);
      const listed = all.filter(pathMatcher(path));
      // What the user names counts even if git ignores it.
      if (!listed.length && (await project.isFolder(path))) {
        for await (const file of ripgrep(['--files', '--no-ignore-parent'], project.absolute(path)))
          listed.push(`${path}/${file}`);
      } else if (!listed.length && (await project.read(path))) listed.push(path);
      if (!listed.length) throw new Refusal(t('{0} matches no file.', name));
      for (const file of listed) files.add(file);
    }
    return new Material(job, [...files].sort());
  }

  /** Paths and sizes, with large folders folded into counts. */
  async map(): Promise<string> {
    const addresses = this.job.state.task.paths?.filter(isAddress) ?? [];
    const map = folderMap(this.files, MAP_LINES, await this.sizes(this.files));
    return [map, ...addresses].filter(Boolean).join('\n') || 'No files.';
  }

  /** In bytes. A web page counts as none. */
  async sizes(paths: string[]): Promise<Map<string, number>> {
    const { project } = this.job.draft;
    const stats = await Promise.all(
      paths.map(async (path) => (isAddress(path) ? undefined : stat(project.absolute(path)).catch(() => undefined))),
    );
    return new Map(paths.map((path, at) => [path, stats[at]?.size ?? 0]));
  }

  expand(pattern: string): string[] {
    const sources = isAddress(pattern) ? [pattern] : this.files.filter(pathMatcher(pattern));
    if (!sources.length) throw new Refusal(`"${pattern}" matches nothing in the material.`);
    return sources;
  }

  /** A source's text, with line feeds and its secrets masked. Rejects with why it cannot be read. */
  text(source: string): Promise<string> {
    const masked = async (): Promise<string> => this.job.mask(withLineFeeds(await this.load(source)));
    if (!this.texts.has(source)) this.texts.set(source, masked());
    return this.texts.get(source)!;
  }

  /** For rereading a PDF or a page, which the read tool cannot open by itself. */
  linesOfDocument(source: string): Promise<string[]> | undefined {
    return isAddress(source) || isPdf(source) ? this.text(source).then((text) => text.split('\n')) : undefined;
  }

  private async load(source: string): Promise<string> {
    if (isAddress(source)) {
      if (!(await this.allows(source))) throw new Refusal(t('the address was not allowed'));
      return pageText(source, this.job.round.thread.signal, (address) => this.allows(address));
    }
    if (isSecretFile(source)) throw new Refusal(t('it may hold secrets'));
    const file = await this.job.draft.project.read(source);
    if (!file) throw new Refusal(t('it no longer exists'));
    if (isPdf(source)) return pdfText(file.bytes, this.job.round.thread.signal);
    if (file.isBinary) throw new Refusal(t('it is binary'));
    return file.text;
  }

  /** An address counts as given only if the user wrote all of it: a longer one could carry the project's text away. */
  private async allows(address: string): Promise<boolean> {
    const { round, state, user } = this.job;
    const words = [state.task.problem, ...(state.task.paths ?? []), ...state.userSaid.map(({ text }) => text)];
    const written = words.join(' ').match(/https?:\/\/[^\s<>"'，。；、）]+/gi);
    if (written?.some((url) => [url, url.replace(/[.,;:!?)\]]+$/, '')].includes(address))) return true;
    const earlier = state.answersTo('page').find(({ question }) => question.url === address)?.answer;
    return agreed(earlier ?? (await user.ask(round.thread.branch(`page-${address}`), { kind: 'page', url: address })));
  }
}
