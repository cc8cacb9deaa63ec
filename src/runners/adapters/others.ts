import { byManifest, byWrapper, NODE_BIN, type Runner } from './runner';

/** Runners of which Fleet knows only the command and the console output. */
export const OTHERS: Runner[] = [
  {
    commandLine: {
      launch: `${NODE_BIN}playwright test`,
      options: ['-g', '--grep', '--grep-invert', '--project'],
      switches: /^-x$/,
      operand: /./,
    },
  },
  {
    detect: byWrapper(/^build\.gradle(\.kts)?$/, 'gradle'),
    commandLine: {
      launch: String.raw`(?:gradle|(?:\./)?gradlew(?:\.bat)?) (?:[\w:-]*:)?test`,
      options: ['--tests'],
      switches: /^(-q|--offline)$/,
    },
    failures: [/^(?![\s>])(?=.* > )(?<name>.+) FAILED$/gm],
    separator: / > /,
    appendsArguments: true,
    boilerplate: [/> Task .*(?<!FAILED)/],
  },
  {
    detect: byManifest(/\.(slnx?|[cf]sproj)$/, 'dotnet test'),
    commandLine: { launch: 'dotnet test', options: ['--filter'], switches: /^--no-(build|restore)$/, operand: /./ },
    failures: [/^ +Failed (?<name>.+) \[[<\d][\w .]*\]$/gm],
    separator: /(?<!\(.*)\./,
    appendsArguments: true,
    failureStart: / +Failed \S.*\]$/,
  },
  {
    detect: byManifest(/^\.rspec$/, 'bundle exec rspec'),
    commandLine: {
      launch: '(?:bundle exec )?rspec',
      options: ['-e', '--example'],
      switches: /^--fail-fast$/,
      operand: /./,
    },
    failures: [/^rspec '?(?<file>\S+\.rb)\S* # (?<name>.+)$/gm],
  },
  { detect: byManifest(/^Rakefile$/, 'bundle exec rake test') },
  {
    detect: byManifest(/^phpunit(\.dist)?\.xml(\.dist)?$/, 'php vendor/bin/phpunit'),
    failures: [/^\d+\) (?<name>[\w\\]+::(?<title>\w+).*)$/gm],
    failureStart: /\d+\) [\w\\]+::/,
  },
  { detect: byManifest(/^deno\.jsonc?$/, 'deno test') },
  { detect: byManifest(/^mix\.exs$/, 'mix test') },
  { detect: byManifest(/^Package\.swift$/, 'swift test') },
];
