import { byManifest, type Runner } from './runner';
import { standIn, writeLauncher } from './shim';

export const cargo: Runner = {
  detect: byManifest(/^Cargo\.toml$/, 'cargo test'),
  commandLine: {
    launch: 'cargo test',
    options: ['-p', '--package', '--test', '--skip'],
    switches: /^(--|-q|--quiet|--lib|--workspace|--exact|--nocapture)$/,
    operand: /./,
  },
  reporter: {
    async prepare(plan) {
      await writeLauncher(plan, 'fleet-libtest', 'cargo/libtest.cjs');
      await writeLauncher(plan, 'fleet-rustdoc', 'cargo/rustdoc.cjs');
      return standIn(plan, 'cargo', 'cargo/cargo.cjs');
    },
  },
  failures: [/^(?:test (?=.+ \.\.\. FAILED$)|---- (?=.+ stdout ----$))(?<name>.+) \S+ \S+$/gm],
  separator: /::/,
  failureStart: /---- /,
  boilerplate: [
    / +(?:Compiling|Finished|Running) .*|running \d+ tests?|note: .*RUST_BACKTRACE.*|failures:|test result: .*/,
  ],
};
