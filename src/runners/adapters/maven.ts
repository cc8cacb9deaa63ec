import { byWrapper, type Runner } from './runner';

export const maven: Runner = {
  detect: byWrapper(/^pom\.xml$/, 'mvn'),
  commandLine: {
    launch: String.raw`(?:mvn|(?:\./)?mvnw(?:\.cmd)?)(?: -[qBo]| --offline)* (?:test|verify)`,
    options: ['-pl'],
    switches: /^(-[qBo]|-am|-Dtest=[\w.#*+,!]+|-D(surefire\.failIfNoSpecifiedTests|failIfNoTests)=false)$/,
  },
  failures: [/^\[ERROR\] (?<name>\S+) +(?:-- )?Time elapsed.*<<< /gm],
  separator: /(?<!\(.*)\./,
  appendsArguments: true,
  failureStart: /\[ERROR\] \S+ +(?:-- )?Time elapsed/,
  boilerplate: [/\[INFO\].*/],
};
