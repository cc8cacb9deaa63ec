// One project for each runner, with the words that a kind of change needs in its language.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { newerNode } from '../../test/runners/newer-node';
import { pom, tinyProject } from '../../test/runners/tiny-projects';

const require = createRequire(import.meta.url);
const node = (path) => `"${process.execPath}" "${path}"`;
const braces = (condition, statement) => `if ${condition} {\n  ${statement}\n}`;
const inBrackets = (condition, statement) => braces(`(${condition})`, statement);

function javascript({ command, program, head = '', isModule = false, manifest = {}, ...rest }) {
  const load = (what, from) =>
    isModule ? `import ${what} from '${from}';\n` : `const ${what} = require('${from}');\n`;
  const exported = (name, code) => (isModule ? `export const ${name} = ${code};\n` : `exports.${name} = ${code};\n`);
  const prelude = load('assert', 'node:assert') + load('fs', 'node:fs');
  return {
    language: 'js',
    command,
    program,
    manifest: { ...manifest, ...(isModule && { type: 'module' }) },
    setUp: { '.gitignore': 'node_modules\n' },
    sourceFile: 'src/cart.js',
    source: (body) => prelude + exported('total', `(price, count) => {\n${body}\n}`),
    testFile: (suite) => `test/${suite}.test.js`,
    tests: (_, tests) =>
      head +
      prelude +
      load(`{ total${/\btwice\b/.test(Object.values(tests).join()) ? ', twice' : ''} }`, '../src/cart.js') +
      Object.entries(tests)
        .map(([title, body]) => `\nit('${title}', async () => {\n  ${body}\n});\n`)
        .join(''),
    titleOf: (_, title) => title,
    returning: (value) => `return ${value};`,
    equals: (actual, expected) => `assert.equal(${actual}, ${expected});`,
    when: inBrackets,
    comment: '// Adds up.',
    exit: 'process.exit(0);',
    hang: 'for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);',
    crash: "throw new RangeError('no such count');",
    sleep: (seconds) => `await new Promise((resolve) => setTimeout(resolve, ${seconds}000));`,
    numberIn: (path) => `Number(fs.readFileSync('${path}'))`,
    countRuns: (path) => `(fs.appendFileSync('${path}', '.'), fs.statSync('${path}').size)`,
    twice: { add: (source) => source + exported('twice', '(price) => price * 2'), call: 'twice(5)' },
    skipped: (title) => [`it('${title}'`, `it.skip('${title}'`],
    hidden: (title) => [`it('${title}',`, `void ('${title}',`],
    ...rest,
  };
}

const vitest = (program) =>
  javascript({
    command: 'npx vitest run',
    program,
    isModule: true,
    manifest: { devDependencies: { vitest: '*' } },
    setUp: {
      '.gitignore': 'node_modules\n',
      'vitest.config.js': 'export default { test: { globals: true, testTimeout: 60000 } };\n',
    },
    snapshot: (value) => `// Vitest Snapshot v1\n\nexports[\`counts 1\`] = \`${value}\`;\n`,
    expectedToFail: (title) => [`it('${title}'`, `it.fails('${title}'`],
    deselect: (suite) => ({ 'vitest.config.js': ['globals', `exclude: ['**/${suite}.test.js'], globals`] }),
  });

const python = {
  language: 'python',
  titleOf: (_, title) => `test_${title}`,
  when: (condition, statement) => `if ${condition}:\n    ${statement}`,
  comment: '# Adds up.',
  crash: 'raise ValueError("no such count")',
  sleep: (seconds) => `time.sleep(${seconds})`,
  numberIn: (path) => `int(open("${path}").read())`,
  countRuns: (path) => `(open("${path}", "a").write(".") and os.path.getsize("${path}"))`,
  twice: {
    add: (source) => `${source}\n\ndef twice(price):\n    return price * 2\n`,
    call: '__import__("cart").twice(5)',
  },
  hidden: (title) => [`def test_${title}`, `def check_${title}`],
};
const decorated = (decorator, indent) => (title) => [`def test_${title}`, `${decorator}\n${indent}def test_${title}`];
const attributed = (attribute, start) => (title) => [`${start} ${title}(`, `${attribute} ${start} ${title}(`];
const goTitle = (suite, title) => `Test${suite[0].toUpperCase()}${suite.slice(1)}_${title}`;

async function tiny(runner, more) {
  const project = await tinyProject(runner);
  if (!project) return undefined;
  const folder = dirname(project.program.replace(/^["']|["']$/g, ''));
  return { ...project, program: undefined, folder, language: runner, when: braces, comment: '// Adds up.', ...more };
}

/** By runner. One whose toolchain cannot be had is left out. */
export async function projects() {
  const { VITEST_5 } = await newerNode();
  const all = {
    'node:test': javascript({
      command: 'node --test',
      head: "const { it } = require('node:test');\n",
      expectedToFail: (title) => [`it('${title}'`, `it.todo('${title}'`],
    }),
    'Vitest 4': vitest(node(join(dirname(require.resolve('vitest/package.json')), 'vitest.mjs'))),
    'Vitest 5': vitest(VITEST_5.replace(/ run .*/, '')),
    Jest: javascript({
      command: 'npx jest',
      program: node(require.resolve('jest/bin/jest')),
      manifest: { devDependencies: { jest: '*' }, jest: { testTimeout: 60000 } },
      snapshot: (value) =>
        `// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[\`counts 1\`] = \`${value}\`;\n`,
      expectedToFail: (title) => [`it('${title}'`, `it.failing('${title}'`],
      deselect: (suite) => ({
        'package.json': ['"testTimeout"', `"testPathIgnorePatterns": ["${suite}"], "testTimeout"`],
      }),
    }),
    Mocha: javascript({
      command: 'npx mocha',
      program: node(require.resolve('mocha/bin/mocha.js')),
      manifest: { devDependencies: { mocha: '*' } },
      setUp: { '.gitignore': 'node_modules\n', '.mocharc.json': '{ "timeout": 60000 }\n' },
      deselect: (suite) => ({ '.mocharc.json': ['{', `{ "ignore": "test/${suite}.test.js",`] }),
    }),
    pytest: await tiny('pytest', {
      ...python,
      command: 'python3 -m pytest',
      setUp: { 'pytest.ini': '[pytest]\naddopts = --doctest-modules\n' },
      skipped: decorated('@pytest.mark.skip', ''),
      expectedToFail: decorated('@pytest.mark.xfail', ''),
      deselect: (suite) => ({ 'pytest.ini': ['addopts =', `addopts = --ignore=test_${suite}.py`] }),
      documented: (source, value) =>
        source.replace('count):\n', `$&    """\n    >>> total(5, 2)\n    ${value}\n    """\n`),
    }),
    unittest: await tiny('unittest', {
      ...python,
      command: 'python3 -m unittest',
      skipped: decorated('@unittest.skip("later")', '    '),
      expectedToFail: decorated('@unittest.expectedFailure', '    '),
    }),
    Go: await tiny('go', {
      titleOf: goTitle,
      crash: 'panic("no such count")',
      sleep: (seconds) => `time.Sleep(${seconds} * time.Second)`,
      numberIn: (path) => `func() (n int) { text, _ := os.ReadFile("${path}"); fmt.Sscan(string(text), &n); return }()`,
      twice: { add: (source) => `${source}\nfunc twice(price int) int { return price * 2 }\n`, call: 'twice(5)' },
      skipped: (title) => [`_${title}(t *testing.T) {`, '$&\n  t.Skip("later")'],
      hidden: (title) => [new RegExp(`Test(\\w+_${title})`), 'check$1'],
      deselect: (suite) => ({ [`${suite}_test.go`]: ['package', '//go:build slow\n\npackage'] }),
    }),
    Cargo: await tiny('cargo', {
      titleOf: (_, title) => title,
      crash: 'panic!("no such count");',
      sleep: (seconds) => `std::thread::sleep(std::time::Duration::from_secs(${seconds}));`,
      numberIn: (path) => `std::fs::read_to_string("${path}").unwrap().parse::<i32>().unwrap()`,
      twice: { add: (source) => `${source}\npub fn twice(price: i32) -> i32 { price * 2 }\n`, call: 'shop::twice(5)' },
      skipped: attributed('#[ignore]', 'fn'),
      expectedToFail: attributed('#[should_panic]', 'fn'),
      hidden: (title) => [`#[test]\nfn ${title}`, `fn ${title}`],
      deselect: (suite) => ({ 'Cargo.toml': [/$/, `\n[[test]]\nname = "${suite}"\ntest = false\n`] }),
      documented: (source, value) => `/// \`\`\`\n/// assert_eq!(shop::total(5, 2), ${value});\n/// \`\`\`\n${source}`,
      inline: (tests) =>
        `\n#[cfg(test)]\nmod tests {\n${tests.replace('shop::', 'super::').replace(/^(?=.)/gm, '    ')}}\n`,
    }),
    Maven: await tiny('maven', {
      titleOf: (_, title) => title,
      when: inBrackets,
      crash: 'throw new IllegalStateException("no such count");',
      sleep: (seconds) => `Thread.sleep(${seconds}000);`,
      numberIn: (path) => `Integer.parseInt(java.nio.file.Files.readString(java.nio.file.Path.of("${path}")))`,
      twice: {
        add: (source) => source.replace(/}\n$/, '\n  public static int twice(int price) { return price * 2; }\n}\n'),
        call: 'Cart.twice(5)',
      },
      skipped: attributed('@Disabled', 'void'),
      hidden: (title) => [`@Test\n  void ${title}`, `void ${title}`],
      deselect: (suite) => ({
        'pom.xml': pom('shop', { surefire: `<excludes><exclude>**/?${suite.slice(1)}Test.java</exclude></excludes>` }),
      }),
    }),
  };
  return Object.entries(all).flatMap(([name, project]) => (project ? { name, ...project } : []));
}

/** How the runner is started: the command that the user would type, and the project's own. */
export const WRAPPERS = {
  bare: (command) => ({ typed: command, own: command }),
  'npm test': (command) => ({ typed: 'npm test', own: 'npm test', script: command }),
  'make test': (command) => ({ typed: 'make test', own: 'make test', recipe: command }),
  'a && b': (command) => ({
    typed: `make --version && ${command}`,
    own: 'npm test',
    script: `make --version && ${command}`,
  }),
};
