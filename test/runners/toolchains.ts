import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { canUseApt, ensure, installFromApt, onPath } from '../editor/harness/tools';

/** Debian's packages make up a repository from which Maven works offline. */
export const MAVEN_REPOSITORY = '/usr/share/maven-repo';

const MAVEN_ARTIFACTS = [
  'org/apache/maven/plugins/maven-compiler-plugin',
  'org/apache/maven/plugins/maven-resources-plugin',
  'org/apache/maven/plugins/maven-surefire-plugin',
  'org/junit/jupiter/junit-jupiter-engine',
  'junit/junit',
];

const outputOf = (program, ...args) => {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 && stdout.trim();
};

function pythonWith(...modules) {
  const script = `import importlib.util, sys; assert all(map(importlib.util.find_spec, sys.argv[1:])); print(sys.executable)`;
  return outputOf('python3', '-c', script, ...modules) || outputOf('/usr/bin/python3', '-c', script, ...modules);
}

const TOOLCHAINS = {
  sandbox: { find: () => process.platform !== 'linux' || onPath('bwrap'), packages: ['bubblewrap'] },
  pytest: { find: () => pythonWith('pytest'), packages: ['python3-pytest'] },
  pytestPlugins: {
    find: () => pythonWith('xdist', 'pytest_cov', 'pytest_rerunfailures', 'pytest_subtests'),
    packages: ['xdist', 'cov', 'rerunfailures', 'subtests'].map((name) => `python3-pytest-${name}`),
  },
  unittest: { find: () => pythonWith(), packages: ['python3'] },
  django: { find: () => pythonWith('django', 'tblib'), packages: ['python3-django', 'python3-tblib'] },
  go: { find: () => onPath('go'), packages: ['golang-go'] },
  cargo: { find: () => outputOf('cargo', '--version') && onPath('cargo'), packages: ['cargo'] },
  maven: {
    find: () =>
      MAVEN_ARTIFACTS.every((path) => existsSync(`${MAVEN_REPOSITORY}/${path}`)) && onPath('javac') && onPath('mvn'),
    packages: [
      ...['maven', 'default-jdk-headless', 'junit4', 'junit5', 'libsurefire-java'],
      ...['libmaven-compiler-plugin-java', 'libmaven-resources-plugin-java'],
    ],
  },
};

/** The path of a toolchain's program. Where it is missing and there is no apt to install it, says so and gives nothing. */
export async function toolchain(name) {
  const { find, packages } = TOOLCHAINS[name];
  const found = find();
  if (found) return found;
  if (canUseApt()) return ensure(name, find, [() => installFromApt(...packages)]);
  console.warn(`Skipping the tests that need ${name}. On Debian, install: ${packages.join(' ')}`);
  return undefined;
}

/** Installs every missing toolchain in one go, which is quicker than one by one. */
export async function installToolchains() {
  const missing = () => Object.values(TOOLCHAINS).flatMap(({ find, packages }) => (find() ? [] : packages));
  if (canUseApt()) await ensure('the toolchains', () => !missing().length, [() => installFromApt(...missing())]);
}
