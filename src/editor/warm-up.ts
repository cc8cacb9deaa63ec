import * as vscode from 'vscode';
import { gatherEvidence } from '../evidence/gather';
import { outline } from '../evidence/outline';
import { preloadSdk } from '../models/anthropic/client';
import { openProject } from './buffers';
import { pathOf } from './paths';

/** In a large project the rehearsal is given up, so that it never competes with the run itself. */
const REHEARSAL_MS = 1000;

/** Readies what the first run will need while the user is still typing. It only reads, and sends nothing. */
export async function warmUp(): Promise<void> {
  const file = pathOf(vscode.window.activeTextEditor?.document.uri) ?? 'index.js';
  // Whatever fails here fails again in the run, which reports it.
  await Promise.allSettled([preloadSdk(), outline(file, ''), vscode.workspace.isTrusted && rehearseEvidence(file)]);
}

/** Gathering evidence takes twice as long the first time, while its code and patterns are compiled. */
async function rehearseEvidence(file: string): Promise<void> {
  const problem = `Error: no export\n    at main (${file}:1:1)`;
  await gatherEvidence({ problem, project: await openProject(), signal: AbortSignal.timeout(REHEARSAL_MS) });
}
