import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { tempFolder, writeFiles } from '../../support/folders';
import { sh } from '../shell';
import { snapshot, syncedCopyOf } from './support';

afterEach(() => vi.unstubAllEnvs());

async function besideApp(files) {
  const outer = tempFolder(files);
  return { outer, ...(await syncedCopyOf(join(outer, 'app'))) };
}

it.each([
  ['a.js', "readFileSync('../shared/rates.json')"],
  ['test/a.js', "readFileSync('../shared/rates.json')"],
  ['test/unit/a.js', 'readFileSync(`${__dirname}/../../../shared/${name}.json`)'],
  ['test/a.js', "join(\n  __dirname,\n  '..',\n  '..',\n  'shared',\n)"],
  ['a.cs', String.raw`File.ReadAllText("..\\shared\\rates.json")`],
  ['tests/a.py', 'Path(__file__).resolve().parent.parent.parent / "shared" / "rates.json"'],
  ['tests/a.py', 'Path(__file__).parents[2].joinpath("shared")'],
  ['tests/a.py', 'ROOT.parent / "shared"'],
  ['tests/a.py', 'Path("..") / "shared"'],
  ['a.py', 'os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "shared")'],
  ['tests/a.py', 'os.path.join(HERE, os.pardir, os.pardir, "shared")'],
  ['src/a.rs', 'Path::new(DIR).parent().unwrap().join("shared")'],
  ['package.json', '{ "dependencies": { "shared": "file:../shared" } }'],
  ['go.mod', 'replace shop/shared => ../shared'],
  ['requirements.txt', '-e ../shared[test]'],
])('copies the sibling that %s names as %s', async (file, text) => {
  const { print } = await besideApp({ [`app/${file}`]: text, 'shared/rates.json': '7', 'other/x': '' });
  expect(await print('ls ..; cat ../shared/rates.json')).toBe('app\nshared\n7');
});

it('copies none that only prose names, or that a path inside the project resembles', async () => {
  const { print } = await besideApp({
    'app/README.md': 'cd ../docs',
    'app/src/a.js': "import '../utils/a.js'; import '../shared-not';",
    'app/utils/a.ts': '',
    ...Object.fromEntries(['docs', 'utils', 'shared'].map((name) => [`${name}/a.js`, ''])),
  });
  expect(await print('ls ..')).toBe('app');
});

it('copies files, folders further up, linked ones and the siblings of siblings, and writes to none', async () => {
  const outer = tempFolder({
    'code/app/a.js': "require('../config'); read('../../共享 data/x'); read('../linked/y')",
    'code/config.js': 'c',
    '共享 data/x': 'x',
    '共享 data/more.js': "read('../third/z')",
    'third/z': 'z',
    'elsewhere/y': 'y',
  });
  symlinkSync(join(outer, 'elsewhere'), join(outer, 'code/linked'));
  const before = snapshot(outer);
  const { sync, print } = await syncedCopyOf(join(outer, 'code/app'));
  const files = "../config.js '../../共享 data/x' ../linked/y ../../third/z";
  expect(await print(`cat ${files}; echo | tee ${files}; pwd`)).toBe(`cxyz\n${outer}/code/app`);
  expect(snapshot(outer)).toEqual(before);
  await sync();
  expect(await print(`cat ${files}`)).toBe('cxyz');
});

it('aims an installed file: dependency at its copy', async () => {
  const outer = tempFolder({
    'app/package.json': '{ "dependencies": { "shared": "file:../shared" } }',
    'shared/package.json': '{ "name": "shared", "version": "1.0.0" }',
    'shared/index.js': 'module.exports = 7',
  });
  sh(join(outer, 'app'), 'npm install --offline --no-audit');
  const before = snapshot(outer);
  const { print } = await syncedCopyOf(join(outer, 'app'));
  expect(await print(`node -p 'require("shared")'; echo >node_modules/shared/index.js`)).toBe('7');
  expect(snapshot(outer)).toEqual(before);
});

it("brings no secret file, no dot-folder of a home and no other user's home", async () => {
  const outer = tempFolder({
    'me/app/a.js': ['.config/x', '.env', 'id_rsa', 'shared', 'alias/x', '../you/x']
      .map((path) => `'../${path}'`)
      .join(),
    ...Object.fromEntries(
      [
        '.config/x',
        '.env',
        'id_rsa',
        'shared/x',
        'shared/.env',
        'shared/.git/config',
        'shared/a/b.pem',
        '../you/x',
      ].map((path) => [`me/${path}`, '']),
    ),
  });
  symlinkSync('.config', join(outer, 'me/alias'));
  vi.stubEnv('HOME', join(outer, 'me'));
  const { print } = await syncedCopyOf(join(outer, 'me/app'));
  expect(await print('cd ..; find . ! -type d | sort; test ! -e ../you')).toBe('./app/a.js\n./shared/x');
});

it('takes only what is named from a sibling that is too large, and says so', async () => {
  const outer = tempFolder({ 'app/a.js': "'../data/small/x'", 'data/small/x': 'x', 'data/huge': '' });
  truncateSync(join(outer, 'data/huge'), 2 ** 30);
  const { copy, print } = await syncedCopyOf(join(outer, 'app'));
  expect(await print('find ../data -type f')).toBe('../data/small/x');
  expect(copy.missingSiblings).toEqual([join(outer, 'data')]);
});

it('looks for siblings once for each lease, and follows their content at each sync', async () => {
  const { outer, copy, sync, print } = await besideApp({ 'app/a.js': "'../one'", 'one/x': '1', 'two/x': '2' });
  writeFiles(outer, { 'app/a.js': "'../two'", 'one/x': 'edited' });
  await sync();
  expect(await print('cat ../*/x')).toBe('edited');
  await copy.release();
  await sync();
  expect(await print('cat ../*/x')).toBe('2');
});
