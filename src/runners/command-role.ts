// What a command that Fleet did not find for itself is for.
import { NEVER_ENDS } from './gates';
import { stepsOf, type Scripts } from './script-steps';

/** The settings and launchers before a step's program, and the program's folder. */
const LEAD = /^(?:\w+=\S* |(?:npx|bunx|env|sudo|cross-env|(?:uv|poetry|pipenv) run|(?:pnpm|bundle) exec) )*(?:\S*\/)?/;
/** A program, with the script or the subcommand that it is given. Later words only name what it works on. */
const HEAD = /^\S+(?: (?:run|run-script|compose|-m|\S+\.(?:py|js))(?= \w))?(?: --?[\w-]+(?:=\S+)?)*(?: \S+)?/;

const CHECKS = /(?<![a-z])(tests?|specs?|e2e|smoke|check|lint|verify|typecheck|build)(?![a-z])/;
const SERVES_OR_SETS_UP =
  /^(npm|pnpm|yarn|bun) (ci|i|add|update)\b|^(yarn|vite|go (get|mod)\b.*|flask run.*)$|(?<![a-z])(install|sync|setup|venv|start|dev|serve|server|runserver|preview|uvicorn|gunicorn|up|down|clean|migrate|seed|reset)(?![a-z])/;
const NEVER_UNASKED = /(?<![a-z])(watch|deploy|publish|release|push|commit|upload)(?![a-z])/;
/** A name such as `test-release` or `deploy-check`. `deploy-test` may well deploy. */
const CHECKS_RELEASE =
  /(test|check|verify|lint)[:_-](deploy|publish|release)|(deploy|publish|release)[:_-](check|lint)/;
const BARE_PROGRAM =
  /^(node|deno|bun|tsx|python[\d.]*|ruby|php|perl|(ba|z)?sh|npm|npx|pnpm|go|cargo)$| --(version|help)$/;
/** Programs that show or move things, and judge nothing. */
const JUDGES_NOTHING =
  /^(cd|\.|source|export|ls|dir|cat|head|tail|less|find|grep|rg|wc|tree|pwd|echo|printenv|which|sed|awk|jq|curl|wget|rm|cp|mv|mkdir|touch|git(?! diff\b.* --(check|exit-code|quiet)))( |$)/;

const RUNS_TESTS = /(?!^test )(?<![a-z])(tests?|e2e|smoke|(py|unit|doc|vi)test|jest|mocha|rspec|phpunit)(?![a-z])/;
const TEST_SCRIPT = /^(npm|pnpm|yarn|bun|make)( run)? (test|e2e)\b/;
const READS_SOURCE = /lint|format|fmt|type|\b(tsc|prettier|biome|mypy|pyright|ruff|black|flake8|vet|clippy)\b/;

/** Undefined for what is plainly no check. Whatever is not known to run tests is a gate, which can fail a change but not prove it. */
export function roleOfCommand(command: string, scripts: Scripts): 'tests' | 'gate' | undefined {
  const [typed, steps] = [working(command.split(/\s*(?:&&|;)\s*/)), working(stepsOf(command, scripts))];
  if (
    [...typed, ...steps].some(
      (step) => NEVER_ENDS.test(step) || NEVER_UNASKED.test(headOf(step).replace(CHECKS_RELEASE, '')),
    )
  )
    return undefined;
  if (typed.every(isChore)) return undefined;
  return steps.some(runsTests) || typed.some((step) => TEST_SCRIPT.test(step)) ? 'tests' : 'gate';
}

const working = (steps: string[]): string[] =>
  steps.map((step) => step.replace(LEAD, '')).filter((step) => !JUDGES_NOTHING.test(step));

const runsTests = (step: string): boolean => RUNS_TESTS.test(step) && !READS_SOURCE.test(headOf(step));

const isChore = (step: string): boolean =>
  BARE_PROGRAM.test(step) || (SERVES_OR_SETS_UP.test(headOf(step)) && !CHECKS.test(headOf(step)));

/** The words that say what a step does. What a checker is given, such as the folder `server`, says nothing. */
function headOf(step: string): string {
  const [program = ''] = step.split(' ');
  if (RUNS_TESTS.test(program) || READS_SOURCE.test(program)) return program;
  return HEAD.exec(step)?.[0].replace(/ --\S+| \S*tests?\/\S*/g, '') ?? '';
}
