import { afterEach, expect, it, vi } from 'vitest';
import { quoteArgument } from '../../../src/project/commands/shell';
import { commandToCopy } from '../../../src/project/copy/command-paths';
import { fleetHome } from '../../../src/project/home';
import { isAllowed, ruleFor } from '../../../src/runners/permission';
import { tempFolder } from '../../support/folders';
import { syncedCopyOf } from '../copy/support';

const pretend = (platform) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it("follows the workspace's system, whatever a Windows client passed on", async () => {
  const client = { OS: 'Windows_NT', ComSpec: 'C:\\cmd.exe', SHELL: 'powershell.exe', LOCALAPPDATA: 'C:\\Data' };
  for (const [name, value] of Object.entries({ ...client, FLEET_HOME: '' })) vi.stubEnv(name, value);
  const project = tempFolder();
  const { print } = await syncedCopyOf(project);
  expect(await print(`echo ${quoteArgument('a b')} $((1 + 1)) "$PWD"`)).toBe(`a b 2 ${project}`);
  expect(fleetHome()).toMatch(/^\//);
});

it.each([
  ['linux', {}, '/u/.local/share/fleet'],
  ['linux', { XDG_DATA_HOME: '/data' }, '/data/fleet'],
  ['darwin', {}, '/u/Library/Fleet'],
  ['win32', { LOCALAPPDATA: '/local' }, '/local/Fleet'],
  ['darwin', { FLEET_HOME: '/chosen' }, '/chosen'],
])('has its home on %s with %j in %s', (platform, variables, home) => {
  pretend(platform);
  for (const [name, value] of Object.entries({ HOME: '/u', FLEET_HOME: '', XDG_DATA_HOME: '', ...variables }))
    vi.stubEnv(name, value);
  expect(fleetHome()).toBe(home);
});

it('reads and quotes arguments as cmd.exe does on Windows', () => {
  pretend('win32');
  const rules = [ruleFor('npx jest')];
  expect(isAllowed('npx jest test\\a.js -t "adds two"', rules)).toBe(true);
  for (const extra of [
    "'a & calc'",
    '"a & calc"',
    '%X%',
    '!X!',
    '^a',
    '..\\a',
    '\\\\host\\a',
    '\\src',
    `'a --config=b'`,
  ])
    expect(isAllowed(`npx jest ${extra}`, rules), extra).toBe(false);
  expect(['C:\\a b\\', 'say "hi"', '%X%'].map(quoteArgument)).toEqual(['"C:\\a b\\\\"', '"say ""hi"""', '""^%"X"^%""']);
});

it.each([
  ["PS> node 'C:\\my app\\a.js'", "PS> node 'C:\\O''Neil x\\a.js'"],
  ['PS> node "C:\\my app\\a.js"', 'PS> node "C:\\O`\'Neil` x\\a.js"'],
  ['PS> node C:\\my` app\\a.js', "PS> node C:\\O`'Neil` x\\a.js"],
])('aims %s at the copy as PowerShell reads it', (command, aimed) => {
  pretend('win32');
  expect(commandToCopy({ trees: [{ from: 'C:\\my app', to: "C:\\O'Neil x" }], excluded: [] }, command)).toBe(aimed);
});
