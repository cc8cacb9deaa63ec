// The same model with no Fleet around it: a shell is its only tool.
import Anthropic from '@anthropic-ai/sdk';
import { prefixTokens } from '../test/server';

const TASK =
  'You fix bugs in the project in the current folder, with a shell. Run only related tests. Do not narrate. End with a reply that has no call.';
const MANNERS = {
  free: '',
  frugal:
    ' Be frugal, as every token costs money: find the root cause, fix it and its twins, add a regression test and see it pass, reading only what you need and trimming the output of commands.',
};
const BASH = {
  name: 'bash',
  description: 'Runs a command.',
  input_schema: { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] },
} as const;
/** The prefix of the leanest real agent, Claude Code with `--bare`. The arm is billed as if it had that one. */
const BARE_PREFIX_TOKENS = 800;
const MAX_REQUESTS = 30;
const MAX_OUTPUT = 30_000;

/** Returns each request's usage. `shell` runs a command in a copy of the project. */
export async function workAlone({ manner, model, report, env, shell }) {
  const client = new Anthropic({
    apiKey: env.ANTHROPIC_API_KEY,
    baseURL: env.ANTHROPIC_BASE_URL,
    timeout: 3600_000,
    streamIdleTimeout: 3600_000,
  });
  const prefix = { system: `You are the brain. ${TASK}${MANNERS[manner]}`, tools: [BASH] };
  const messages = [{ role: 'user', content: report }];
  const usages = [];
  while (usages.length < MAX_REQUESTS) {
    const request = { ...prefix, model, max_tokens: 16_000, messages, cache_control: { type: 'ephemeral' } };
    const { content, usage } = await client.messages.stream(request).finalMessage();
    const cacheRead = usage.cache_read_input_tokens ?? 0;
    const padding = usages.length ? 0 : Math.max(0, BARE_PREFIX_TOKENS - prefixTokens(request));
    usages.push({
      input: 0,
      cacheWrite: usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + padding,
      longCacheWrite: 0,
      cacheRead,
      output: usage.output_tokens,
    });
    const calls = content.filter(({ type }) => type === 'tool_use');
    if (!calls.length) break;
    const results = [];
    for (const { id, input } of calls) {
      const { exitCode, output } = await shell(input.command);
      results.push({
        type: 'tool_result',
        tool_use_id: id,
        content: `${output.slice(0, MAX_OUTPUT)}${exitCode ? `\nExit ${exitCode}` : ''}` || 'No output.',
      });
    }
    messages.push({ role: 'assistant', content }, { role: 'user', content: results });
  }
  return usages;
}
