// Every API that Fleet speaks, each with its strict local server, a model of the top tier and one of the lowest.
import { onTestFinished } from 'vitest';
import { bedrock } from '../../src/providers/anthropic/bedrock';
import { anthropic } from '../../src/providers/anthropic/provider';
import { vertex } from '../../src/providers/anthropic/vertex';
import { openai } from '../../src/providers/openai/provider';
import { startServer } from '../server';
import { startBedrock, startVertex } from '../server/clouds';
import { startOpenAi } from '../server/openai';
import { opened } from './endpoint';

const CLAUDE = ['claude-fable-5-2', 'claude-haiku-5-5'];
const GPT = ['gpt-6.3-astra', 'gpt-6-luna'];
const only = (api) => (options) => startOpenAi({ ...options, apis: [api] });

export const APIS = {
  Messages: [anthropic, startServer, ...CLAUDE],
  'Chat Completions': [openai, only('chat'), ...GPT],
  Responses: [openai, only('responses'), ...GPT],
  Bedrock: [bedrock, startBedrock, ...CLAUDE.map((id) => `global.anthropic.${id}`)],
  Vertex: [vertex, startVertex, ...CLAUDE],
};

/** The server gives `answers` in turn, and the last from then on. */
export async function serve(api, answers = [{ text: 'Hello' }], options = {}) {
  const [service, start, model, cheapest] = APIS[api];
  const server = await start({ answer: () => (answers[1] ? answers.shift() : answers[0]), ...options });
  onTestFinished(server.close);
  return { service, server, model, cheapest, ...opened(service, server.env) };
}
