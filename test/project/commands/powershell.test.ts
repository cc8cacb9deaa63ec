import { spawnSync } from 'node:child_process';
import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  aboutShell,
  escapeInPowerShell,
  forCmd,
  isStartedFromPowerShell,
  typedInPowerShell,
} from '../../../src/project/commands/powershell';
import { isAllowed, ruleFor } from '../../../src/runners/permission';
import { RUNS_ALL } from '../../support/long';

const onWindows = () => vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it.each([
  ['npx jest test\\a.js', 'npx jest test\\a.js'],
  ['$env:CI=1; npm test', 'PS> $env:CI=1; npm test'],
  ["pytest -k 'a or b'", "PS> pytest -k 'a or b'"],
  ['./gradlew test', 'PS> ./gradlew test'],
  ['PS> Invoke-Pester', 'PS> Invoke-Pester'],
])('%j, typed in PowerShell, is the command %j', (line, command) => expect(typedInPowerShell(line)).toBe(command));

it('leaves to cmd.exe what comes before the prompt, and a prompt within quotes', () => {
  expect(forCmd('call "a b\\activate.bat" && PS> echo "PS> x"')).toEqual({
    line: expect.stringMatching(/^call "a b\\activate.bat" && (pwsh|powershell) -/),
    variables: { FLEET_POWERSHELL: expect.stringMatching(/^echo "PS> x"\n/) },
  });
  for (const line of ['npm test', 'findstr "a PS> b" log', 'echo MAPS> log']) expect(forCmd(line)).toEqual({ line });
});

it('allows nothing in PowerShell by a rule for a test runner', () => {
  onWindows();
  for (const command of ['PS> npx jest', 'npx jest PS> calc'])
    expect(isAllowed(command, [ruleFor('npx jest')])).toBe(false);
  expect(isAllowed('PS> npx jest a; calc', [ruleFor('PS> npx jest')])).toBe(false);
});

it('names the shells to the models on Windows', () => {
  onWindows();
  expect(aboutShell()).toMatch(/cmd\.exe.*`PS> `.*PowerShell/);
});

const SYSTEM_MODULES =
  'C:\\Program Files\\WindowsPowerShell\\Modules;C:\\WINDOWS\\system32\\WindowsPowerShell\\v1.0\\Modules';
const OWN_MODULES = `C:\\Users\\u\\OneDrive\\文档\\WindowsPowerShell\\Modules;${SYSTEM_MODULES}`;

it.each([
  ['PowerShell', { PSModulePath: OWN_MODULES }, true],
  ['an editor or a service', { PSModulePath: SYSTEM_MODULES }, false],
  ['cmd.exe within PowerShell', { PSModulePath: OWN_MODULES, PROMPT: '$P$G' }, false],
  ['Git Bash within PowerShell', { PSModulePath: OWN_MODULES, MSYSTEM: 'MINGW64' }, false],
])('knows when Fleet was started from %s', (_, variables, expected) => {
  onWindows();
  for (const [name, value] of Object.entries({ PROMPT: '', MSYSTEM: '', ...variables })) vi.stubEnv(name, value);
  expect(isStartedFromPowerShell()).toBe(expected);
});

const QUIET = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };

/** The line has nothing in it that cmd.exe and a POSIX shell read differently. */
function run(script) {
  const { line, variables } = forCmd(`PS> ${script}`);
  return spawnSync(line, { shell: true, env: { ...process.env, ...QUIET, ...variables }, encoding: 'utf8' });
}

describe.skipIf(!RUNS_ALL || spawnSync('pwsh', ['-Version'], { env: { ...process.env, ...QUIET } }).error)(
  'in a real PowerShell',
  () => {
    const ECHO = `node -p 'JSON.stringify(process.argv.slice(1))'`;

    it('passes a line on as it was typed', () => {
      const { stdout } = run(
        `$env:WHO = 'é 中'; ${ECHO} 'a & b' "%PATH% $env:WHO" \`\n 'it''s ^ "so"' # and a comment`,
      );
      expect(JSON.parse(stdout)).toEqual(['a & b', '%PATH% é 中', `it's ^ "so"`]);
    });

    it('takes an escaped path for itself, in any quotes', () => {
      const path = "C:\\Users\\O'Neil’s $HOME (x86) & `co`;\\copy";
      const words = ['', '"', "'"].map((quote) => `${quote}${escapeInPowerShell(path, quote)}\\a.js${quote}`);
      expect(JSON.parse(run(`${ECHO} ${words.join(' ')}`).stdout)).toEqual(Array(3).fill(`${path}\\a.js`));
    });

    it.each([
      ["node -e 'process.exit(3)'", 3],
      ["node -e 'process.exit(3)' | Select-Object -Last 5", 3],
      ["node -e 'console.error(1)'", 0],
      ['Get-Item nothing', 1],
      ['no-such-program', 1],
      ["echo 'unclosed", 1],
    ])('ends %j with %d', (script, status) => expect(run(script).status).toBe(status));
  },
);
