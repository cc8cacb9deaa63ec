import { byManifest, type Runner } from './runner';

export const cargo: Runner = {
  detect: byManifest(/^Cargo\.toml$/, 'cargo test'),
  commandLine: {
    launch: 'cargo test',
    options: ['-p', '--package', '--test', '--skip'],
    switches: /^(--|-q|--quiet|--lib|--workspace|--exact|--nocapture)$/,
    operand: /./,
  },
  failures: [/^(?:test (?=.+ \.\.\. FAILED$)|---- (?=.+ stdout ----$))(?<name>.+) \S+ \S+$/gm],
  separator: /::/,
  failureStart: /---- /,
  boilerplate: [
    / +(?:Compiling|Finished|Running) .*|running \d+ tests?|note: .*RUST_BACKTRACE.*|failures:|test result: .*/,
  ],
};
