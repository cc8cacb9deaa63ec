// What a check's output does not say: each kind of problem has its own way to be seen.
import type { CheckOutcome, RunnableCheck } from '../runners/runnable-check';
import { succeeded } from '../schemas/command-result';
import { hasFailed } from '../schemas/results';
import type { Sight } from '../schemas/sights';
import { isProductCode } from './code/search';
import type { Sources } from './code/source';
import { recordCoverage, type Coverage } from './failure/coverage';
import type { FailingTest } from './failure/failing-test';
import type { Symptoms } from './failure/symptoms';
import { bisect } from './regression/bisect';
import { backtrace, crashedNatively, thrownAt } from './running/crash';
import { profile } from './running/profile';
import type { Good } from './suspects/history';

interface Subject {
  check: RunnableCheck;
  result: CheckOutcome;
  symptoms: Symptoms;
  test?: FailingTest;
  good?: Good;
  sources: Sources;
}

export interface CloserLook {
  sights: Sight[];
  coverage?: Coverage;
}

/** Runs the check again, as often as its problem calls for. */
export async function lookCloser(subject: Subject): Promise<CloserLook> {
  const { check, result, symptoms, good, sources } = subject;
  if (result.ending === 'unstartable' || (result.blocked && !result.blocked.tests)) return { sights: [] };
  const fails = !succeeded(result);
  const profiled = symptoms.measure && (await profile(check, symptoms.measure, result, sources));
  const { coverage, crash } = fails ? await followFailure(subject) : {};

  const isMeant = (name: string): boolean => symptoms.meant.some(({ title }) => name.endsWith(title));
  const failed = result.results.filter(
    ({ kind, name, status }) => kind === 'test' && hasFailed(status) && isMeant(name),
  );
  const bisection = good && fails ? await bisect(check, good, { today: result, failed }, sources) : undefined;
  return { coverage, sights: [crash, profiled, bisection].filter((sight) => !!sight) };
}

async function followFailure(subject: Subject): Promise<{ coverage?: Coverage; crash?: Sight }> {
  const { check, result, symptoms, test, sources } = subject;
  if (crashedNatively(result)) return { crash: await backtrace(check, sources) };
  const [origin] = symptoms.frames;
  // What a test or a script holds at its own assertion, its message has said.
  const aroseInProduct =
    !!origin && isProductCode(origin.file) && !!(await sources.open(origin.file))?.sectionAt(origin.line)?.isFunction;
  const { coverage, thrown = [] } = (await recordCoverage(check, result, symptoms, test, aroseInProduct)) ?? {};
  return { coverage, crash: origin && (await thrownAt(origin, result.output, thrown, sources)) };
}
