import type { RunLog } from '../runs/log';
import type { Question } from '../schemas/questions';

/** Each asks what is to become of a brief, plan or spec that the brain has been paid for. */
const ABOUT_A_DELIVERY: Question['kind'][] = ['amend', 'alone', 'crew'];

/** Whether the user stopped the last round at such a question, before anything was made. It can be resumed as it is. */
export function isPaused({ events, state }: RunLog): boolean {
  const round = events.slice(events.findLastIndex(({ type }) => type === 'roundStarted'));
  const ending = round.findLast((event) => event.type === 'roundEnded' || event.type === 'resumed');
  const answered = round.findLast((event) => event.type === 'answered');
  return (
    ending?.type === 'roundEnded' &&
    ending.outcome === 'stopped' &&
    !!answered &&
    !answered.answer &&
    ABOUT_A_DELIVERY.includes(state.lastQuestion!.kind) &&
    !round.some(({ type }) => ['stateChanged', 'edited', 'proposed'].includes(type))
  );
}
