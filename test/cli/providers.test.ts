import { expect, onTestFinished, test } from 'vitest';
import { workersIn } from '../../src/cli/arguments';
import { SERVICES } from '../../src/providers';
import { startServer } from '../server';
import { AWS_LOGIN, startBedrock, startVertex } from '../server/clouds';
import { startOpenAi } from '../server/openai';
import { say, script } from '../server/script';
import { runFleet } from '../support/command-line';
import { tempFolder } from '../support/folders';
import { accept, CHECK, delegated, edit, SHOP } from '../support/shop';

async function serving(start, options) {
  const server = await start(options);
  onTestFinished(server.close);
  return server;
}

const fleet = (args, env) => runFleet(args, { cwd: tempFolder(SHOP), env: { FLEET_HOME: tempFolder(), ...env } });

test('a brain at OpenAI directs a worker on Bedrock, with no key of Anthropic’s', async () => {
  const answer = script({ brain: [delegated(), accept()], workers: { Multiply: [edit()] } });
  const [openai, bedrock] = [await serving(startOpenAi, { answer }), await serving(startBedrock, { answer })];
  const [brain, worker] = ['openai/gpt-6.3-astra', 'bedrock/global.anthropic.claude-haiku-5-5'];
  const { stdout } = await fleet(
    ['fix', '--check', CHECK, '--brain', brain, '--worker', `mechanical=${worker}`, '--json'],
    {
      ...openai.env,
      ...bedrock.env,
      ...AWS_LOGIN,
      AWS_BEARER_TOKEN_BEDROCK: '',
    },
  );
  const billedBy = ({ exchanges }) =>
    expect.closeTo(
      exchanges.reduce((sum, { costUsd }) => sum + costUsd, 0),
      10,
    );
  expect(JSON.parse(stdout)).toMatchObject({
    outcome: 'proven',
    agents: [
      { model: brain, requests: 2, costUsd: billedBy(openai) },
      { model: worker, requests: 1, costUsd: billedBy(bedrock) },
    ],
  });
  expect([openai.refused, bedrock.refused]).toEqual([[], []]);
});

test.for([
  ['Vertex', startVertex, 'vertex/claude-opus-5-6', 'claude-opus-5-6'],
  ['a gateway with such an id, while OpenAI is not set up', startServer, 'openai/gpt-5', 'openai/gpt-5'],
])('the brain can be at %s', async ([, start, brain, served]) => {
  const server = await serving(start, { models: [served], answer: () => say('It adds up prices.') });
  const { stderr } = await fleet(['fix', 'What does total do?', '--brain', brain], server.env);
  expect(stderr).toContain('It adds up prices.');
});

test.for([
  [['--brain', 'openai/gpt-5'], 'Set OPENAI_API_KEY'],
  [['--worker', 'hard=bedrock/m'], 'Set AWS_REGION'],
])('%j is refused before anything is spent', async ([args, advice]) => {
  const { status, stderr } = await fleet(['fix', 'Wrong total', ...args], { ANTHROPIC_API_KEY: 'not a key' });
  expect([status, stderr]).toEqual([2, expect.stringContaining(advice)]);
});

test('--help names every provider’s variables', async () => {
  const { stdout } = await fleet(['--help'], {});
  for (const { keyVariable, urlVariable } of SERVICES) expect(stdout).toMatch(RegExp(`${keyVariable}.*${urlVariable}`));
});

test('a tier’s own model comes before the one for all workers', () => {
  expect(workersIn(['Hard = big:7b ', 'small'])).toEqual({
    mechanical: 'small',
    routine: 'small',
    hard: 'big:7b',
    own: 'small',
  });
  expect(workersIn([' '])).toEqual({});
  for (const wrong of ['cheap=small', 'hard=']) expect(() => workersIn([wrong])).toThrow('TIER=MODEL');
});
