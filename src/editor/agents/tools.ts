import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { CALLER_BRAIN, type Seats } from '../../caller/seats';
import { Session } from '../../caller/session';
import type { Result } from '../../caller/turn';
import type { Catalogue } from '../../models/catalogue';
import { Refusal } from '../../refusal';
import type { Models } from '../models/models';
import { findObstacle } from '../runs/obstacles';
import type { Runs } from '../runs/runs';
import { readSettings } from '../settings';
import type { Page } from '../sidebar/page';

/** The editor sets a tool no limit, but the agents that it hosts may. Codex's is five minutes. */
const PATIENCE_MS = 240_000;

export type AgentTool = (
  name: string,
  input: Record<string, unknown>,
  token: vscode.CancellationToken,
) => Promise<vscode.LanguageModelToolResult>;

/** Fleet's tools for the editor's agent. The run is this window's own, so its questions and hunks are where they always are. */
export function agentTool(runs: Runs, models: Models, page: Page): AgentTool {
  async function prepare(seats: Seats): Promise<Catalogue> {
    const obstacle = await findObstacle(models, CALLER_BRAIN);
    if (obstacle) throw new Refusal(obstacle.text);
    const { brain } = readSettings();
    const [lacksKey] = await Promise.all([findObstacle(models, brain), models.prepare(brain), page.reveal()]);
    return seats.joinedTo(models.catalogue, lacksKey ? undefined : brain);
  }

  const session = new Session({
    start: async (task, seats) => runs.start(task, CALLER_BRAIN, await prepare(seats)),
    reopen: async (id, seats) => runs.reopen(id, await prepare(seats)),
    howToApprove: 'The hunks are open in the editor, where the user accepts them.',
  });

  return async (name, input, token) => {
    // Here a call is cancelled only by the user's Stop.
    const stopping = token.onCancellationRequested(() => void session.stop());
    try {
      const visit = { deadline: Date.now() + PATIENCE_MS, callerName: t('The editor’s agent') };
      const { text, failed } = (await session.call(name, input, visit)) as Result;
      if (token.isCancellationRequested) await session.stop();
      if (failed) throw new Refusal(text);
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    } finally {
      stopping.dispose();
    }
  };
}
