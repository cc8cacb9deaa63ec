import { expect, test } from 'vitest';
import { events, failure, otherEndpoint } from './endpoint';

const inStream = (type, message) => [events()[0], { type: 'error', error: { type, message } }];
const page = (status) => ({ status, type: 'text/html', body: '<html>\n<title>Console</title>' });

test.for([
  ['no credit as a 400', failure(400, 'Your credit balance is too low.'), 'other', /no credit/],
  ['no credit as a 429', failure(429, 'Insufficient balance. Please recharge.'), 'other', /no credit/],
  ['no credit in Chinese', failure(429, '余额不足，请充值。'), 'other', /no credit/],
  ['a limit on tokens a minute', failure(429, 'Too many tokens for this context window tier'), 'transient', /busy/],
  ['an unknown model as a 404', failure(404, "model 'm' not found"), 'missingModel', /no model m /],
  ['an unknown model as a 400', failure(400, 'Invalid model name passed in model=m'), 'missingModel', /no model m /],
  ['a model that needs retention', failure(400, 'You need data retention enabled.'), 'missingModel', /retention/],
  ['a model that takes no tools', failure(404, 'No route supports tool use'), 'missingModel', /tool use/],
  ['a wrong path', { status: 404, body: '' }, 'missingModel', /This address/],
  ['a wrong path with a page', page(405), 'missingModel', /This address/],
  ['a page for any path', page(200), 'missingModel', /This address.*<html> <title>Console/],
  ['an error with status 200', { body: { code: 500, msg: 'NOT_FOUND' } }, 'missingModel', /This address.*NOT_FOUND/],
  ['a token limit', failure(400, 'The request exceeded model token limit: 8192'), 'contextFull', /context/],
  ['a context size', failure(400, 'The request exceeds the available context size'), 'contextFull', /context/],
  ['an overload in mid-stream', inStream('overloaded_error', 'Overloaded'), 'transient', /Overloaded/],
  ['a refusal in mid-stream', inStream('invalid_request_error', 'Output blocked'), 'other', /refused.*blocked/],
  ['a message that is not text', failure(400, { code: 7 }), 'other', /refused.*"code":7/],
])('%s is told apart', async ([, answer, kind, words]) => {
  const { ask, requests } = await otherEndpoint(() => answer);
  await expect(ask('m')).rejects.toMatchObject({ kind, message: expect.stringMatching(words) });
  expect(requests).toHaveLength(1);
});

test('an endpoint with no Models API says so, and one with OpenAI’s is read', async () => {
  const answers = [{ status: 404, body: '' }, { body: { object: 'list', data: [{ id: 'coder:7b' }] } }];
  const { provider } = await otherEndpoint(() => answers.shift());
  await expect(provider.list()).rejects.toThrow('lists no models');
  expect(await provider.list()).toEqual([{ id: 'coder:7b', label: 'coder:7b' }]);
});
