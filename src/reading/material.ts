import { t } from '@vscode/l10n';
import { stat } from 'node:fs/promises';
import { withLineFeeds } from '../draft/edits';
import { pathMatcher } from '../draft/search';
import { folderMap } from '../project/folder-map';
import { ripgrep } from '../project/ripgrep';
import { isSecretFile } from '../project/secrets';
import type { TextFile } from '../project/text-file';
import { Refusal } from '../refusal';
import type { Job } from '../round/job';
import { BRAIN } from '../runs/view';
import { parsePlace } from '../schemas/place';
import { agreed } from '../schemas/questions';
import { isPdf, pdfText } from './pdf';
import { isAddress, pageText } from './web-page';

const MAP_LINES = 150;

const OFFICE_FILE = /\.(docx?|xlsx?|pptx?|od[tsp]|epub)$/i;
const TEXT_FILE = /\.(txt|md|[ct]sv|log|jsonl?|xml|html?|ya?ml|sql|ini)$/i;

/** Why a file is no part of the material, so that a report lacks nothing without it. */
export class NoMaterial extends Refusal {}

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

  /** For rereading a PDF or a page, which the read tool cannot open by itself. Rejects for text that does not decode. */
  async linesOfDocument(source: string): Promise<string[] | undefined> {
    if (isAddress(source) || isPdf(source)) return (await this.text(source)).split('\n');
    const file = await this.job.draft.project.read(source).catch(() => undefined);
    if (file && !file.isBinary) refuseIfGarbled(file);
    return undefined;
  }

  /** The sources of which the brain has read some itself, in any round. */
  async openedByBrain(): Promise<string[]> {
    const { draft, state } = this.job;
    const { history } = state.agent(BRAIN);
    const answered = new Set(
      history.flatMap((event) => (event.type === 'called' && !event.failed ? event.callId : [])),
    );
    const documents = history
      .flatMap((event) => (event.type === 'replied' ? event.blocks : []))
      .flatMap((block) => (block.type === 'call' && answered.has(block.id) ? (block.input?.places ?? []) : []))
      .flatMap((place) => (typeof place === 'string' ? parsePlace(place).file : []))
      .filter((source) => isAddress(source) || isPdf(source));
    const files = draft.log.events.flatMap((event) =>
      event.type === 'shown' && event.agent === BRAIN ? event.path : [],
    );
    const opened: string[] = [];
    for (const source of new Set([...files, ...documents]))
      if (await this.text(source).catch(() => '')) opened.push(source);
    return opened;
  }

  private async load(source: string): Promise<string> {
    if (isAddress(source)) {
      if (!(await this.allows(source))) throw new Refusal(t('the address was not allowed'));
      return pageText(source, this.job.round.thread.signal, (address) => this.allows(address));
    }
    if (isSecretFile(source)) throw new NoMaterial(t('it may hold secrets'));
    const file = await this.job.draft.project.read(source);
    if (!file) throw new Refusal(t('it no longer exists'));
    if (isPdf(source)) return pdfText(file.bytes, this.job.round.thread.signal);
    if (OFFICE_FILE.test(source)) throw new Refusal(t('Fleet cannot read this format. Export it as PDF or text'));
    if (file.isBinary && !TEXT_FILE.test(source)) throw new NoMaterial(t('it is binary'));
    refuseIfGarbled(file);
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

/** Fleet guesses no encoding, and a model would read on through the damage without a word. */
function refuseIfGarbled(file: TextFile): void {
  if (!file.text.includes('\ufffd') && !file.text.includes('\0')) return;
  const line = file.rawLines.findIndex((raw) => raw.includes('\0') || !file.decodes(raw)) + 1;
  if (!line) return;
  const encoding = file.encoding === 'utf8' ? 'UTF-8' : file.encoding;
  throw new Refusal(
    t(
      'line {0} is not {1} text, so the file has another encoding. Save it as UTF-8, or set files.encoding in the editor',
      line,
      encoding,
    ),
  );
}
