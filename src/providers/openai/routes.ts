// Which API a server speaks, and under which path. Only its answers can tell.
import { answerOf, isNowhere } from '../common/answer';
import { refusalOf } from '../common/errors';

const ASKS_FOR_RESPONSES = /v1\/responses|responses api|not a chat model/i;

/** A refusal that names the other API is no reason to leave something out of the request. */
export const refusalOnRoute = (error: unknown): string =>
  ASKS_FOR_RESPONSES.test(refusalOf(error)) ? '' : refusalOf(error);

function isWrongRoute(error: unknown): boolean {
  const answer = answerOf(error);
  if (!answer) return false;
  return ASKS_FOR_RESPONSES.test(refusalOf(error)) || (isNowhere(answer) && !/\bmodel\b/i.test(answer.said));
}

/** Tries each route in turn, and moves the one that works to the front. */
export async function byFirstRoute<Route, Result>(
  routes: Route[],
  attempt: (route: Route) => Promise<Result>,
): Promise<Result> {
  const failures: unknown[] = [];
  for (const route of [...routes]) {
    try {
      const result = await attempt(route);
      routes.unshift(...routes.splice(routes.indexOf(route), 1));
      return result;
    } catch (error) {
      if (!isWrongRoute(error)) throw error;
      failures.push(error);
    }
  }
  throw failures[0];
}
