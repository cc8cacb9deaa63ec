import { byManifest, type Runner } from './runner';

export const go: Runner = {
  detect: byManifest(/^go\.mod$/, 'go test ./...'),
  commandLine: {
    launch: 'go test',
    options: ['-run', '-skip', '-count'],
    switches: /^-(v|short|race|failfast)$/,
    operand: /^\.($|\/)/,
  },
  failures: [/^ *--- FAIL: (?<name>(?<title>[^\s/]+)\S*)/gm],
  failureStart: /--- FAIL/,
  boilerplate: [/=== (?:RUN|PAUSE|CONT) .*| *--- PASS: .*|(?:ok|\?) +\t.*/],
};
