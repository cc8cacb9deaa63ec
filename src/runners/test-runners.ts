/** A test runner, and the arguments that do no more than choose its tests or how much it prints. */
export interface TestRunner {
  /** Matches the words that start it, joined by spaces. */
  launch: RegExp;
  /** Flags that take a value, as the next argument or after `=`. */
  options: string[];
  /** Flags that are one whole argument. */
  switches: RegExp;
  /** What a bare argument may be. Some runners take goals or modules there, which would run other code. */
  operand?: RegExp;
}

const ANY = /./;
const NODE_BIN = String.raw`(?:npx (?:--no-install )?|pnpm (?:exec )?|yarn |bunx |(?:\./)?node_modules/\.bin/)?`;
const PYTHON_BIN = String.raw`(?:(?:uv|poetry|pipenv|pdm) run |(?:\./)?\.?venv/(?:bin|Scripts)/)?`;
const PYTHON = String.raw`(?:python[\d.]*|py)(?:\.exe)?`;

const launch = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);

export const TEST_RUNNERS: TestRunner[] = [
  {
    // The script may be any runner, so only flags that are harmless in all of them.
    launch: launch('(?:npm|pnpm|yarn|bun) (?:t|(?:run )?test(?::[\\w:-]+)?)'),
    options: ['-t', '--testNamePattern', '--testPathPattern', '--grep', '--test-name-pattern'],
    switches: /^(--|--run|--silent|--verbose|--runInBand)$/,
    operand: ANY,
  },
  {
    launch: launch(`${NODE_BIN}vitest(?: run)?`),
    options: ['-t', '--testNamePattern', '--project'],
    switches: /^(--run|--silent|--no-color|--bail=\d+|--reporter=(verbose|dot))$/,
    operand: /^(?!(init|watch|dev|bench)$)/,
  },
  {
    launch: launch(`${NODE_BIN}jest`),
    options: ['-t', '--testNamePattern', '--testPathPattern', '--testPathPatterns'],
    switches: /^(-i|--runInBand|--runTestsByPath|--verbose|--silent|--bail|--ci)$/,
    operand: ANY,
  },
  {
    launch: launch(`${NODE_BIN}mocha`),
    options: ['-g', '--grep', '-f', '--fgrep'],
    switches: /^(-b|--bail|-i|--invert|--recursive|--exit)$/,
    operand: /^(?!(init|inspect)$)/,
  },
  {
    launch: launch(`${NODE_BIN}playwright test`),
    options: ['-g', '--grep', '--grep-invert', '--project'],
    switches: /^-x$/,
    operand: ANY,
  },
  {
    launch: launch(`(?:node(?: --import[ =]tsx| --experimental-[a-z-]+)*|${NODE_BIN}tsx) --test`),
    options: ['--test-name-pattern', '--test-skip-pattern'],
    switches: /^(--test-only|--test-reporter=(spec|tap|dot))$/,
    operand: ANY,
  },
  {
    launch: launch(`${PYTHON_BIN}(?:${PYTHON} -m )?pytest`),
    options: ['-k', '-m', '--deselect', '--maxfail', '--tb'],
    switches: /^(-[qvxs]+|--quiet|--verbose|--exitfirst|--lf|--no-header)$/,
    operand: ANY,
  },
  {
    launch: launch(`${PYTHON_BIN}${PYTHON} (?:-m unittest(?: discover)?|manage\\.py test)`),
    options: ['-k'],
    switches: /^(-[qvfb]+|--verbose|--failfast)$/,
    // A dotted name is imported and called, and could be any installed function.
    operand: /(^|[./\\_])tests?/i,
  },
  {
    launch: launch('go test'),
    options: ['-run', '-skip', '-count'],
    switches: /^-(v|short|race|failfast)$/,
    operand: /^\.($|\/)/,
  },
  {
    launch: launch('cargo test'),
    options: ['-p', '--package', '--test', '--skip'],
    switches: /^(--|-q|--quiet|--lib|--workspace|--exact|--nocapture)$/,
    operand: ANY,
  },
  {
    launch: launch(String.raw`(?:mvn|(?:\./)?mvnw(?:\.cmd)?)(?: -[qBo]| --offline)* (?:test|verify)`),
    options: ['-pl'],
    switches: /^(-[qBo]|-am|-Dtest=[\w.#*+,!]+|-D(surefire\.failIfNoSpecifiedTests|failIfNoTests)=false)$/,
  },
  {
    launch: launch(String.raw`(?:gradle|(?:\./)?gradlew(?:\.bat)?) (?:[\w:-]*:)?test`),
    options: ['--tests'],
    switches: /^(-q|--offline)$/,
  },
  { launch: launch('dotnet test'), options: ['--filter'], switches: /^--no-(build|restore)$/, operand: ANY },
  {
    launch: launch('(?:bundle exec )?rspec'),
    options: ['-e', '--example'],
    switches: /^--fail-fast$/,
    operand: ANY,
  },
];
