// A run as Markdown, for a calling agent, the command line and export.
import { t } from '@vscode/l10n';
import { spendOf } from '../models/ledger';
import type { Card, RunView, SetAside } from '../runs/view';
import type { Work } from '../schemas/documents';
import { formatPlace, type Place } from '../schemas/place';
import { formatSelected } from '../schemas/results';
import type { Sight, Spot } from '../schemas/sights';
import {
  agentName,
  describeAction,
  formatCost,
  formatTokens,
  modeName,
  setAsideName,
  stateName,
  statusName,
} from './labels';
import { code, fenced, inert, plain } from './markdown-text';
import { describeCheck, describeOldFailures, describeFlag } from './proof';
import { wordQuestion } from './questions';
import { describeSandbox } from './sandbox';
import { formatShare, headingOfStack, remarkOnSight, titleOfSight } from './sights';

const FAILURES_LISTED = 10;

const list = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');
const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');
const section = (title: string, items: string[]): string => (items.length ? `**${title}**\n\n${list(items)}` : '');
const heading = (title: string, setAside?: SetAside): string =>
  `## ${title}${setAside ? ` (${setAsideName(setAside)})` : ''}`;
const at = (place: Place): string => code(formatPlace(place));

export function runAsMarkdown(view: RunView): string {
  return `${paragraphs(`# ${plain(view.title)}`, ...view.cards.map((card) => cardAsMarkdown(card, view)), briefingAsMarkdown(view), ...view.questions.map(questionAsMarkdown))}\n`;
}

function questionAsMarkdown({ question }: RunView['questions'][number]): string {
  const { title, input, detail } = wordQuestion(question);
  return paragraphs(`## ${t('Waiting for you')}`, fenced([title, input?.value, detail].filter(Boolean).join('\n')));
}

export function cardAsMarkdown(card: Card, view: RunView): string {
  switch (card.kind) {
    case 'user':
      return paragraphs(card.text && `> ${plain(card.text)}`, card.trace && fenced(card.trace));
    case 'sight':
      return paragraphs(`**${titleOfSight(card.sight)}**`, list(rowsOf(card.sight)), plain(remarkOnSight(card.sight)));
    case 'evidence':
      return paragraphs(`## ${t('Evidence')}`, fenced(card.text));
    case 'actions':
      return list(card.actions.map((action) => plain(describeAction(action))));
    case 'said':
    case 'report':
      return inert(card.text);
    case 'spec':
      return paragraphs(
        `## ${t('Fix spec')}`,
        `**${t('Root cause')}:** ${plain(card.spec.cause)}`,
        list(card.spec.chain.map(({ place, text }) => `${at(place)} ${plain(text)}`)),
        workAsMarkdown(card.spec),
      );
    case 'brief':
      return paragraphs(
        heading(t('Architecture brief'), card.setAside),
        section(t('Decisions'), card.brief.decisions.map(plain)),
        section(t('Modules'), card.brief.modules.map(plain)),
        section(t('Contracts'), card.brief.contracts.map(plain)),
        card.brief.flow && `**${t('Data flow')}:** ${plain(card.brief.flow)}`,
        section(t('Constraints'), card.brief.constraints.map(plain)),
        section(t('Must not change'), card.brief.frozen.map(code)),
        workAsMarkdown(card.brief),
      );
    case 'plan':
      return paragraphs(
        heading(t('Plan'), card.setAside),
        list(card.plan.parts.map(({ read, question }) => `${read.map(code).join(t(', '))}: ${plain(question)}`)),
      );
    case 'crew':
      return list(
        view.agents
          .filter(({ id }) => card.workers.includes(id))
          .map(({ id, model, task }) => `${agentName(id)} (${plain(model.label)}): ${plain(task)}`),
      );
    case 'ruling':
      return paragraphs(
        `**${agentName(card.worker)}:** ${plain(card.question)}`,
        `**${t('Brain')}:** ${plain(card.text)}`,
      );
    case 'proof':
      return proofAsMarkdown(card);
    case 'review':
      return paragraphs(
        `**${t('Review')}:** ${plain(card.review.note)}`,
        list([
          ...card.review.verdicts.map(({ item, holds, note }) =>
            `${holds ? '✓' : '✗'} ${plain(item)} ${plain(note ?? '')}`.trim(),
          ),
          ...card.review.corrections.map(({ worker, text }) => `${agentName(worker)}: ${plain(text)}`),
        ]),
      );
    case 'note':
      return plain(card.text);
  }
}

function rowsOf(sight: Sight): string[] {
  const spot = ({ file, line, name }: Spot): string => `${plain(name)} ${at({ file, from: line })}`;
  switch (sight.kind) {
    case 'groups':
      return sight.groups.map(({ count, title, places: [place] }) =>
        [count, '×', plain(title), place && at({ file: place.file, from: place.line })].filter(Boolean).join(' '),
      );
    case 'hang':
    case 'crash':
    case 'thrown':
      return sight.stacks
        .flatMap((stack) => [
          plain(headingOfStack(stack)),
          ...stack.frames.map((frame) => [spot(frame), ...frame.values.map(code)].join(' ')),
        ])
        .filter(Boolean);
    case 'profile':
      return sight.functions.map((hot) => `${formatShare(hot.share)} ${spot(hot)}`);
    case 'bisection':
      return sight.commits.map(({ hash, date, subject }) => `${code(hash)} ${date} ${plain(subject)}`);
  }
}

/** R19, written by code. */
export function briefingAsMarkdown({ status, cause, mode, agents, rulings }: RunView): string {
  const total = spendOf(agents);
  const lines = agents.map(({ id, model, spend, state }, index) => {
    const ended = index && state !== 'done' ? t(', ') + stateName(state) : '';
    return t(
      '{0} ({1}): {2}. Requests: {3}. Tokens: {4}.',
      agentName(id),
      plain(model.label) + ended,
      formatCost(spend),
      spend.requests,
      formatTokens(spend),
    );
  });
  return paragraphs(
    `## ${t('Briefing')}`,
    t('{0}: {1}, {2}. {3}', modeName(mode), `**${statusName(status)}**`, formatCost(total), plain(cause ?? '')).trim(),
    list(lines),
    section(t('Key rulings'), [...new Set(rulings)].map(plain)),
  );
}

function workAsMarkdown({ edits, assignments, tests, cases, checks, behaviour }: Work): string {
  const changes = assignments.flatMap((assignment) =>
    assignment.changes.map(({ place, what, why }) => `${at(place)} ${plain(`${what} (${why})`)}`),
  );
  return paragraphs(
    section(t('Changes'), [...edits.map(({ place, why }) => `${at(place)} ${plain(why)}`), ...changes]),
    section(t('Acceptance criteria'), [
      ...cases.map(plain),
      ...tests.map((test) => code(formatSelected(test))),
      ...checks.map(({ command }) => code(command)),
      ...(behaviour ? [plain(behaviour)] : []),
    ]),
    !assignments.length && !cases.length && t('No crew was needed.'),
  );
}

function proofAsMarkdown({
  proof: { verdict, checks, flags, sandbox },
  holds,
}: Extract<Card, { kind: 'proof' }>): string {
  const lines = checks.flatMap((check) => [
    `${code(check.command)}${check.cwd ? ` (${plain(check.cwd)})` : ''}: ${describeCheck(check, verdict)}`,
    ...check.fixed.slice(0, FAILURES_LISTED).map((name) => `✓ ${plain(name)}`),
    ...check.newFailures.slice(0, FAILURES_LISTED).map((name) => `✗ ${plain(name)}`),
    ...(check.oldFailures.length ? [plain(describeOldFailures(check.oldFailures))] : []),
  ]);
  return paragraphs(
    `**${holds ? statusName(verdict) : t('Checks of earlier code')}**`,
    list([...lines, ...flags.map((flag) => plain(describeFlag(flag)))]),
    sandbox && describeSandbox(sandbox),
  );
}
