// What each flag means for the verdict. This file also runs in the page, so it loads no schema.
import type { Flag } from './proof';

/**
 * `voids`: the checks' passing says nothing about the change. `doubts`: it is no proof. `asks`: where there is no
 * proof, the brain may be able to give one. `tells`: the user should know what was not seen.
 */
export const EFFECTS: Record<Flag['kind'], 'voids' | 'doubts' | 'asks' | 'tells'> = {
  passesByTestEdit: 'voids',
  generated: 'voids',
  endedEarly: 'voids',
  knowsTests: 'voids',
  assertionSkipped: 'voids',
  stoppedEarly: 'voids',
  blocked: 'voids',
  undecided: 'voids',
  partlyBlocked: 'tells',
  mayBeBlocked: 'tells',
  testChanged: 'doubts',
  testNotRun: 'doubts',
  configChanged: 'doubts',
  notLoaded: 'doubts',
  oldBuild: 'doubts',
  importsDeleted: 'doubts',
  tooRare: 'doubts',
  resultsDiffer: 'voids',
  droppedOut: 'voids',
  turnedAway: 'doubts',
  errorHidden: 'doubts',
  noGain: 'asks',
  neverFailed: 'asks',
  failedOtherwise: 'asks',
  noTest: 'asks',
  couldNotRun: 'tells',
  couldNotLoad: 'tells',
  failsDifferently: 'tells',
  testEdited: 'tells',
  unexercised: 'tells',
  oldFailures: 'tells',
};
