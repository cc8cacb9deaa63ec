// The real sandbox, on scratch folders and the tests' own servers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder, writeFiles } from '../../support/folders';
import { userService } from '../../support/services';
import { overlay, sandboxedCopyOf, snapshot } from '../copy/support';
import { sh } from '../shell';

const ON_LINUX = process.platform === 'linux';
const NETWORK = { granted: [{ kind: 'network', what: '' }] };

afterEach(() => vi.unstubAllEnvs());

/** A home folder with the project in it. */
function scene(files = {}) {
  const home = tempFolder({
    '.aws/credentials': 'cloud-key',
    '.config/cart/settings': 'mine',
    '.new-tool/token': 'tool-key',
    '.new-tool/bin/tool': '',
    '.npmrc': 'fund=false\n//registry.test/:_authToken=registry-key\n',
    'code/other/api/config/.env': 'other-key',
    'work/client/notes.txt': 'other-key',
    '.gitconfig': '[url "https://registry-key@git.test/"]\n insteadOf = https://git.test/\n',
    'code/rates/eur.txt': '1.1',
    'code/cart/dev.db': 'rows',
    ...files,
  });
  vi.stubEnv('HOME', home);
  return { home, project: join(home, 'code/cart') };
}

const node = (code) => `node -e ${JSON.stringify(code)}`;
const request = (options) => node(`require('http').request(${options}, (r) => r.pipe(process.stdout)).end()`);

describe.skipIf(process.platform === 'win32')('a command', () => {
  test('changes nothing outside the copy, by any way there', async () => {
    const { home, project } = scene();
    symlinkSync(join(home, 'code/rates'), join(project, 'rates'));
    writeFileSync(join(project, 'where'), project);
    const before = snapshot(home);
    const { run } = await sandboxedCopyOf(project);
    await run(
      [
        'mount -o remount,rw /',
        ': > "$(cat where)/dev.db"',
        'rm rates/eur.txt',
        'rm -r ~/.config/cart',
        'touch ../new ~/new',
      ].join('; '),
    );
    expect(snapshot(home)).toEqual(before);
  });

  test('reads no credentials, and keeps the settings beside them', async () => {
    const { home, project } = scene();
    symlinkSync(join(home, '.aws'), join(home, 'aws'));
    vi.stubEnv('PATH', `${join(home, '.new-tool/bin')}:${process.env.PATH}`);
    const { run } = await sandboxedCopyOf(project);
    const files = `"${home}/.aws/credentials" ~/aws/credentials ~/.new-tool/token ~/code/other/api/config/.env ~/work/client/notes.txt ~/.gitconfig ~/.npmrc`;
    const { output } = await run(`cat ${files} /proc/*/environ; ls ~/.new-tool/bin`);
    expect(output).not.toMatch(/(cloud|tool|other|registry)-key/);
    expect(output).toMatch(/fund=false[^]*tool\n$/);
  });

  test('gets a secret of the environment only if the project or the user’s command names it', async () => {
    const { project } = scene({
      'code/cart/pay.js': 'process.env.PAY_TOKEN',
      'code/cart/README.md': 'AWS_SECRET_ACCESS_KEY',
      'code/cart/deploy.sh': 'echo $AWS_SECRET_ACCESS_KEY',
      'code/cart/old.js': '// Once used AWS_SECRET_ACCESS_KEY.',
    });
    for (const name of ['AWS_SECRET_ACCESS_KEY', 'PAY_TOKEN', 'SHIP_TOKEN']) vi.stubEnv(name, `${name}-value`);
    for (const name of ['ORDERS_SESSION', 'ORDERS_X']) vi.stubEnv(name, 'q7Zk3Vb9Lm1Xc5Rt8Yw2Np6Hd4Gf0Js7Ua==');
    vi.stubEnv('ORDERS', 'postgres://shop:hunter2hunter2@db/orders');
    const { print } = await sandboxedCopyOf(project);
    const names = await print('env | cut -d= -f1 | grep -E "^(AWS_SECRET|PAY_|SHIP_|ORDERS)" | sort', {
      ownCommands: ['make test TOKEN=$SHIP_TOKEN'],
      ...overlay({ 'new.test.js': 'process.env.AWS_SECRET_ACCESS_KEY' }),
    });
    expect(names).toBe('PAY_TOKEN\nSHIP_TOKEN');
  });

  test('is told to retry a download only if it has the network', async () => {
    const { run } = await sandboxedCopyOf(scene().project);
    const retries = async (options?) => (await run('echo "[$npm_config_fetch_retries]"', options)).output.trim();
    expect([await retries(), await retries(NETWORK)]).toEqual(['[0]', '[]']);
  });

  test('reaches the user’s services only with the network, and a socket never by accident', async () => {
    const { home, project } = scene();
    const socket = join(home, 'code/docker.sock');
    const [byPort, bySocket] = [await userService(), await userService(socket)];
    const { run, print } = await sandboxedCopyOf(project);
    const command = request(`{ host: '127.0.0.1', port: ${byPort.port}, method: 'DELETE' }`);
    const { output, refusals } = await run(command);
    expect(await refusals.shownBy(output)).toEqual([{ kind: 'network', what: `localhost:${byPort.port}` }]);
    await run(request(`{ socketPath: '${socket}' }`), NETWORK);
    expect([byPort.requests, bySocket.requests]).toEqual([[], []]);
    expect(await print(command, NETWORK)).toBe('10');
  });

  test('can listen and connect, on Linux even on a port that the user has', async () => {
    const { port, requests } = await userService();
    const { print } = await sandboxedCopyOf(scene().project);
    const serve = `const s = require('http').createServer((q, r) => r.end('own')).listen(${ON_LINUX ? port : 0}, async () => {
      console.log(await (await fetch('http://localhost:' + s.address().port)).text()); process.exit(); })`;
    expect(await print(node(serve.replace('\n', '')))).toBe('own');
    expect(requests).toEqual([]);
  });

  test.for([
    ['write', 'code/rates', (home) => `echo 2 > "${home}/code/rates/usd.txt"`],
    ['read', '.config/cart/settings', (home) => node(`require('fs').readFileSync('${home}/.config/cart/settings')`)],
  ])('is seen to want to %s %s, and can be let', async ([kind, path, commandIn]) => {
    const { home, project } = scene();
    const { run, print } = await sandboxedCopyOf(project);
    const { output, refusals } = await run(commandIn(home));
    const granted = await refusals.shownBy(output);
    expect(granted).toEqual([{ kind, what: join(home, path) }]);
    await print(commandIn(home), { granted });
  });

  test.runIf(ON_LINUX)(
    'is not taken for blocked when it only speaks of a refusal, or would fail anywhere',
    async () => {
      const { port } = await userService();
      const { run } = await sandboxedCopyOf(scene().project);
      for (const command of [
        `echo "connect ECONNREFUSED 127.0.0.1:${port}; getaddrinfo ENOTFOUND shop.test"; false`,
        'cat ~/.config/absent absent /absent',
      ]) {
        const { output, refusals } = await run(command);
        expect(await refusals.shownBy(output)).toEqual([]);
      }
    },
  );

  test.runIf(ON_LINUX)('is seen to want a service whose port only the project names', async () => {
    const { port } = await userService();
    const { run } = await sandboxedCopyOf(scene({ 'code/cart/port': String(port) }).project);
    const { output, refusals } = await run(
      `python3 -c "import socket; socket.create_connection(('127.0.0.1', int(open('port').read())))"`,
    );
    expect(await refusals.shownBy(output)).toEqual([{ kind: 'network', what: `localhost:${port}` }]);
  });
});

describe.runIf(ON_LINUX)('at the project’s own path', () => {
  test('a folder elsewhere in the home folder is there if the project or its environment names it', async () => {
    const { home, project } = scene({ 'libs/tax/rate': '20 ', 'data/set one/rows': '3 ', 'Documents/mine': '' });
    writeFiles(project, {
      '.gitignore': '.venv',
      '.venv/lib/python3/site-packages/tax.pth': `${home}/libs/tax\n`,
      'settings.py': `DATA = "${home}/data/set one/"`,
    });
    const { print } = await sandboxedCopyOf(project);
    expect(await print('cat ~/libs/tax/rate ~/data/*/rows; touch ~/Documents/own; ls ~/Documents')).toBe('20 3 own');
  });

  test('a secret file is hidden however deep it lies in a large folder that the project names', async () => {
    const parts = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`code/till/part${n}/a.txt`, 'open']));
    const { project } = scene({ ...parts, 'code/till/part7/deep/.env': 'till-key', 'code/cart/a.js': '"till"' });
    const { run } = await sandboxedCopyOf(project);
    const { output } = await run('cd ../till/part7 && cat a.txt deep/.env');
    expect(output).toContain('open');
    expect(output).not.toContain('till-key');
  });

  test('a file in /tmp can be read if the command names it, and written though the user’s own run has left it', async () => {
    const given = tempFolder({ input: 'given' });
    const [input, output] = [join(given, 'input'), `${given}.out`];
    writeFileSync(output, 'left');
    onTestFinished(() => rmSync(output));
    const { print } = await sandboxedCopyOf(scene().project);
    expect(await print(`cat "${input}" > "${output}" && cat "${output}"`)).toBe('given');
    expect(readFileSync(output, 'utf8')).toBe('left');
  });

  test('a socket that was bound by a relative path is closed too', async () => {
    const { home, project } = scene();
    const serve = `require('http').createServer((q, r) => r.end('reached')).listen('api.sock', () => console.log())`;
    const server = spawn(process.execPath, ['-e', serve], { cwd: join(home, 'code/rates') });
    onTestFinished(() => void server.kill());
    await once(server.stdout, 'data');
    const { run } = await sandboxedCopyOf(project);
    expect((await run(request(`{ socketPath: '../rates/api.sock' }`))).output).toMatch(/EACCES|ECONNREFUSED|ENOTSOCK/);
  });

  test('an environment outside it imports the edited code, whatever the layout', async () => {
    const { home, project } = scene({ 'code/cart/python/cart.py': 'total = 5\n' });
    const environment = join(home, '.envs/cart');
    mkdirSync(environment, { recursive: true });
    sh(environment, `python3 -m venv --without-pip . && cd lib/*/site-packages && echo "${project}/python" > cart.pth`);
    symlinkSync(environment, join(project, '.venv'));
    const { print } = await sandboxedCopyOf(project);
    const edit = overlay({ 'python/cart.py': 'total = 10\n' });
    expect(await print('python -c "import cart; print(cart.total)"', edit)).toBe('10');
  });

  test('git has its history, and a folder beside it is there though its name is computed', async () => {
    const { project } = scene();
    sh(project, 'git init -q && git add . && git -c user.name=a -c user.email=a@a commit -qm First');
    const { print } = await sandboxedCopyOf(project);
    expect(await print('git log --format=%s && git status --short && cat ../$(echo rates)/eur.txt && pwd')).toBe(
      `First\n1.1${project}`,
    );
  });
});
