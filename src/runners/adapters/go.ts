import { byManifest, type Runner } from './runner';
import { standIn } from './shim';

export const go: Runner = {
  detect: byManifest(/^go\.mod$/, 'go test ./...'),
  commandLine: {
    launch: 'go test',
    options: ['-run', '-skip', '-count'],
    switches: /^-(v|short|race|failfast)$/,
    operand: /^\.($|\/)/,
  },
  reporter: { prepare: (plan) => standIn(plan, 'go', 'go/go.cjs') },
  failures: [/^ *--- FAIL: (?<name>(?<title>[^\s/]+)\S*)/gm],
  failureStart: /--- FAIL/,
  boilerplate: [/=== (?:RUN|PAUSE|CONT) .*| *--- PASS: .*|(?:ok|\?) +\t.*/],
  hasCoverageProbe: true,
};
