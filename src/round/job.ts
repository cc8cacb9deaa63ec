import type { Draft } from '../draft/draft';
import type { Commands } from './commands';
import type { Round } from './round';

/** What a mode works with. */
export interface Job {
  round: Round;
  draft: Draft;
  commands: Commands;
}
