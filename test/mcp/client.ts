// Fleet's MCP server in this process, and the official client as the agent that calls it.
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';
import { applyRun } from '../../src/cli/apply';
import { serve } from '../../src/mcp/server';
import { setUp } from '../support/fleet';

/** `user` fills in each form. Without one, the client cannot show forms. `forms` collects them. */
export async function connect(transport, { user, era = 'legacy' } = {}) {
  const client = new Client(
    { name: 'tester', title: 'Test Agent', version: '1' },
    { capabilities: user ? { elicitation: { form: {} } } : {}, versionNegotiation: { mode: era } },
  );
  const forms = [];
  if (user) client.setRequestHandler('elicitation/create', ({ params }) => (forms.push(params), user(params)));
  await client.connect(transport);
  onTestFinished(() => client.close());

  /** The result's text, which starts with "Error: " if the call failed. */
  async function callOnce(name, input = {}, options?) {
    const { content, isError } = await client.callTool({ name, arguments: input }, options);
    return `${isError ? 'Error: ' : ''}${content[0].text}`;
  }
  /** Waits, as an agent would, for as long as the work takes. */
  async function call(name, input = {}) {
    const text = await callOnce(name, input);
    return text.includes('This is not finished.') ? call('wait', { worker: input.worker }) : text;
  }
  /** Makes the call that a scripted model would. */
  const play = ({ calls: [{ name, input }] }, worker?) => call(name, { ...input, worker });
  return { client, forms, callOnce, call, play };
}

export async function agentAt({ user, era, connectedBrain, patienceMs, ...options } = {}) {
  const fleet = await setUp(options);
  const { folder, home, host } = fleet;
  const [near, far] = InMemoryTransport.createLinkedPair();
  const settings = { version: '1', budgetUsd: 2, folder, home, connectedBrain, patienceMs, write: applyRun };
  onTestFinished(serve({ ...settings, transport: far, openHost: () => host }));
  return { ...fleet, ...(await connect(near, { user, era })), lastRun: () => fleet.open(host.history.list()[0].id) };
}

export const pick = (choice, text?) => ({ action: 'accept', content: { choice, ...(text && { text }) } });
export const firstChoice = ({ requestedSchema }) => pick(requestedSchema.properties.choice.enum[0]);
