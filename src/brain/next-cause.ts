// A red check may have several causes, and the brain takes them one at a time.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { overlayOf } from '../draft/overlay-of';
import { gatherEvidence } from '../evidence/gather';
import { failuresIn } from '../evidence/running/groups';
import type { CheckRun } from '../proof/verdict/facts';
import { readObservation } from '../round/commands';
import type { Job } from '../round/job';
import { loggedCheck } from '../round/logged-check';
import { BRAIN } from '../runs/view';
import { sightOf } from '../schemas/sights';

/** Counts the failures that the user wants gone, from one change to the next. */
export class Causes {
  private left = 0;

  constructor(private readonly job: Job) {
    const { evidence, task, round } = job.state;
    const { check } = evidence ?? {};
    const results = check?.seen ? readObservation(job.draft.log, check.seen).results : [];
    // Of a command that Fleet chose, a few failures may be old ones, which are no business of this run's.
    const isWanted = task.check || sightOf('groups', evidence?.evidence.sights);
    if (check && isWanted && task.mode === 'fix' && round === 1)
      this.left = failuresIn(check.result.output, results).length;
  }

  /** Whether this run of the check has fewer failures than the last, but some. */
  hasFewer({ output, results }: CheckRun): boolean {
    const { length } = failuresIn(output, results);
    return length > 0 && length < this.left;
  }

  moveOn({ output, results }: CheckRun): void {
    this.left = failuresIn(output, results).length;
  }

  /** For the user, when the brain goes no further. */
  get whatIsLeft(): string {
    return t('Failures left: {0}.', this.left);
  }

  /** For the brain: the evidence of what is left, gathered on the changed code. */
  describe({ output, seconds, results }: CheckRun): Promise<string> {
    const { job } = this;
    const { draft, state, round } = job;
    return round.thread.remember('nextCause', z.string(), async (inner) => {
      const { check, serve } = state.evidence!;
      const files = overlayOf(draft.log, draft.entries);
      const { evidence } = await gatherEvidence({
        project: draft.project,
        problem: '',
        check: loggedCheck(job, inner, { ...check!, serve, files }),
        known: { ending: 'exited', exitCode: 1, output, seconds, results },
        changed: draft.entries.map(({ path }) => path),
        signal: inner.signal,
      });
      for (const { file } of evidence.excerpts) await draft.show(BRAIN, file);
      return `Your change stands, and ${this.left} ${this.left > 1 ? 'failures are' : 'failure is'} left. Give a spec for the next cause, or say why the rest must stay. In files that you have changed, place edits with old.\n\n${evidence.text}`;
    });
  }
}
