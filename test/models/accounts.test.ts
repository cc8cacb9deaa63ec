// What a provider needs beside its key.
import { afterEach, expect, test, vi } from 'vitest';
import { keysInEnvironment } from '../../src/providers';
import { bedrock } from '../../src/providers/anthropic/bedrock';
import { anthropic } from '../../src/providers/anthropic/provider';
import { vertex } from '../../src/providers/anthropic/vertex';
import { AWS_LOGIN } from '../server/clouds';
import { events, failure, opened, otherEndpoint } from './endpoint';
import { serve } from './services';

afterEach(() => vi.unstubAllEnvs());

/** Talks to an Anthropic that wants a workspace. */
async function withWorkspace(env) {
  const { baseUrl } = await otherEndpoint((request, { headers }) => {
    const workspace = headers['anthropic-workspace-id'];
    if (!workspace) return failure(400, 'anthropic-workspace-id is required with an identity-linked API key');
    if (workspace !== 'wrkspc_1') return failure(404, `Workspace \`${workspace}\` not found.`);
    return request ? events() : { body: { data: [] } };
  });
  return opened(anthropic, { ANTHROPIC_API_KEY: 'key', ANTHROPIC_BASE_URL: baseUrl, ...env });
}

test.for([{}, { ANTHROPIC_WORKSPACE_ID: 'wrkspc_2' }])('a key that lacks its workspace says so: %j', async (env) => {
  const { ask, provider } = await withWorkspace(env);
  const error = { kind: 'key', variable: 'ANTHROPIC_WORKSPACE_ID', message: expect.stringContaining('WORKSPACE_ID') };
  await expect(provider.list()).rejects.toMatchObject(error);
  await expect(ask('m')).rejects.toMatchObject(error);
});

test.for([
  { ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' },
  { ANTHROPIC_CUSTOM_HEADERS: 'X-Team: a\r\nAnthropic-Workspace-Id: wrkspc_1\r\n' },
])('the workspace can be given as %j', async (env) => {
  expect((await (await withWorkspace(env)).ask('m')).blocks).toHaveLength(1);
});

test.for([
  ['Messages', 'ANTHROPIC_CUSTOM_HEADERS'],
  ['Responses', 'OPENAI_CUSTOM_HEADERS'],
])('%s gets the headers of %s, but none in place of the key', async ([api, variable]) => {
  const { service, server, model } = await serve(api);
  await opened(service, { ...server.env, [variable]: 'X-Team: a:b\nAuthorization: Bearer other' }).ask(model);
  expect(server.exchanges[0].headers).toMatchObject({ 'x-team': 'a:b', authorization: `Bearer ${server.key}` });
});

test('with no key, Bedrock signs with the AWS login', async () => {
  const { server, model } = await serve('Bedrock');
  const env = { ...server.env, ...AWS_LOGIN, AWS_BEARER_TOKEN_BEDROCK: undefined };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  expect((await opened(bedrock, env).ask(model)).streamed).toBe('Hello');
  expect(server.received[0].authorization).toMatch(/^AWS4/);
});

test('a Google login that cannot be read is a fault of the set-up, and is not retried', async () => {
  const { server, model } = await serve('Vertex');
  const env = { ...server.env, CLOUDSDK_AUTH_ACCESS_TOKEN: undefined, GOOGLE_APPLICATION_CREDENTIALS: 'no-such.json' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  await expect(opened(vertex, env).ask(model)).rejects.toMatchObject({
    kind: 'key',
    message: expect.stringMatching(/no login.*no-such.json/),
  });
});

test('a region that is no name is refused', async () => {
  const { server, model } = await serve('Bedrock');
  const { ask } = opened(bedrock, { ...server.env, AWS_REGION: 'EU (Ireland)' });
  await expect(ask(model)).rejects.toThrow('AWS_REGION is not the name of a region');
});

test.for([
  [bedrock, 'global.anthropic.claude-opus-5-6', {}, 4],
  [bedrock, 'eu.anthropic.claude-opus-5-6', {}, 4.4],
  [bedrock, 'us.anthropic.claude-haiku-4-5-20251001-v1:0', {}, 1.1],
  [bedrock, 'arn:aws:bedrock:eu-west-1:1:application-inference-profile/abc', {}, undefined],
  [vertex, 'claude-haiku-4-5@20251001', {}, 1],
  [vertex, 'claude-opus-5-6', { CLOUD_ML_REGION: 'eu' }, 4.4],
])('a region costs a tenth more: %$', ([service, model, env, input]) => {
  expect(opened(service, env).provider.describe(model).price?.input).toBe(input);
});

test('workers stay in the brain’s region', async () => {
  const peers = await opened(bedrock, {}).provider.peersOf('eu.anthropic.claude-opus-4-6-v1');
  expect(peers).toEqual(['fable-5-2', 'opus-5-6', 'sonnet-5-6', 'haiku-5-5'].map((id) => `eu.anthropic.claude-${id}`));
});

test('another provider’s key is Fleet’s only where a model of that provider is used', () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'first').stubEnv('OPENAI_API_KEY', 'second');
  expect(keysInEnvironment(['claude-fable-5-2'])).toEqual(['first']);
  expect(keysInEnvironment(['claude-fable-5-2', 'openai/gpt-6-luna'])).toEqual(['first', 'second']);
});
