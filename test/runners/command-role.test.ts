import { expect, test } from 'vitest';
import { roleOfCommand } from '../../src/runners/command-role';

const scripts = {
  npm: new Map(
    Object.entries({
      verify: 'eslint src test',
      integration: 'jest -c it.config.js',
      'test:e2e': 'node other.js',
      'test:server': 'mocha test/server',
      'build:dev': 'tsc',
      tdd: 'jest --watch',
      ship: 'tsc && npm publish',
      dev: 'node app.js',
    }),
  ),
  make: new Map([['slow', 'python3 -m pytest it']]),
};

test.for([
  ...[
    'npm run integration',
    'npm run test:e2e',
    'npm run test:server',
    'make slow',
    'make test-release',
    'npx jest server',
    'cd examples && npm test',
    'npm --prefix examples test',
    'npm ci && SLOW=1 npm test',
    'pytest tests/test_deploy.py',
    'python3 -m doctest README.md',
    'node scripts/smoke.js',
  ].map((command) => [command, 'tests']),
  ...[
    'npm run verify',
    'npm run build:dev',
    './scripts/lint.sh',
    'test -z "$(gofmt -l .)"',
    'git diff --check',
    'cargo build --release',
    'node sanity.js',
    'make release-check',
    'node scripts/check-deploy-config.js',
  ].map((command) => [command, 'gate']),
  ...[
    'npm ci',
    'pip install -r requirements.txt',
    'npm run dev',
    'node server.js',
    'python manage.py runserver',
    'docker compose up -d',
    'npm run tdd',
    'npm run ship',
    './scripts/deploy.sh',
    'make deploy-test',
    'make test-and-release',
    'python3',
    'node --version',
    'git log -5',
    'cat test/cart.test.js',
  ].map((command) => [command, undefined]),
])('%s is %s', ([command, role]) => {
  expect(roleOfCommand(command, scripts)).toBe(role);
});
