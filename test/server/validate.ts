import { checkMarks } from './cache';
import { Refused, refuseIf } from './errors';
import { findModel } from './models';
import { isThinking, partsOf, tokensOf, turnsOf } from './prompt';
import { checkThinking, claimsOf } from './signatures';
import { checkStrictSchemas } from './strict-schemas';

const VERSIONS = ['2026-10-21', '2023-06-01'];
const EFFORT_BETA = 'mid-conversation-output-config-2026-07-01';
/** Only betas whose behaviour is modelled here, or that change nothing on these models. */
const BETAS = [
  EFFORT_BETA,
  'structured-outputs-2025-11-13',
  'interleaved-thinking-2025-05-14',
  'context-1m-2025-08-07',
  'model-context-window-exceeded-2025-08-26',
  'token-counting-2024-11-01',
  'effort-2025-11-24',
  'claude-code-20250219',
];

const betasOf = (headers) => headers['anthropic-beta']?.split(',').map((beta) => beta.trim()) ?? [];
const repeated = (values) => values.toSorted().find((value, index, sorted) => value === sorted[index + 1]);
export const forcesTool = (request) => ['any', 'tool'].includes(request.tool_choice?.type);

export function checkHeaders(headers, key) {
  const credentials = [headers['x-api-key'], headers.authorization?.replace(/^Bearer /, '')].filter(Boolean);
  refuseIf(!credentials.length || credentials.some((given) => given !== key), 'Invalid API key', 401);
  refuseIf(!VERSIONS.includes(headers['anthropic-version']), 'anthropic-version: missing or unknown version');
  const unknown = betasOf(headers).filter((beta) => !BETAS.includes(beta));
  refuseIf(unknown.length, `Unexpected value(s) \`${unknown}\` for the \`anthropic-beta\` header`);
}

function checkSettings(request, headers, model) {
  const { max_tokens, tools = [], tool_choice, thinking, output_config } = request;
  const haiku = model.line === 'haiku';
  refuseIf(max_tokens > model.maxTokens, `max_tokens: ${max_tokens} > ${model.maxTokens}, the maximum for ${model.id}`);
  refuseIf(
    max_tokens === 0 && (request.stream || output_config?.format || forcesTool(request)),
    'max_tokens: 0 cannot be used with streaming, an output format or a forced tool choice',
  );
  refuseIf(
    thinking?.type === 'disabled' && (!haiku || ['xhigh', 'max'].includes(output_config?.effort)),
    'thinking.type: "disabled" is not supported for this model at this effort',
  );
  refuseIf(forcesTool(request) && !haiku, 'tool_choice: types "tool" and "any" are not supported for this model');
  const names = tools.map(({ name }) => name);
  refuseIf(tool_choice?.name && !names.includes(tool_choice.name), 'tool_choice.name: no such tool');
  refuseIf(repeated(names), `tools: tool names must be unique: ${repeated(names)}`);
  refuseIf(
    output_config?.effort && !model.effortIn.includes('request'),
    'This model does not support the effort parameter.',
  );
  const configured = request.messages.findIndex((message) => message.output_config);
  refuseIf(
    configured >= 0 && !betasOf(headers).includes(EFFORT_BETA),
    `messages.${configured}.output_config: needs the beta ${EFFORT_BETA}`,
  );
  refuseIf(
    configured >= 0 && !model.effortIn.includes('message'),
    `messages.${configured}.output_config: Extra inputs are not permitted`,
  );
}

function checkRoles(turns) {
  refuseIf(turns[0]?.role !== 'user', 'messages: the first message must use the "user" role');
  turns.forEach(({ role, at }, index) => {
    const placed = turns[index - 1]?.role === 'user' && turns[index + 1]?.role !== 'user';
    refuseIf(
      role === 'system' && !placed,
      `messages.${at}: a system message must follow a user turn, and only an assistant turn may follow it`,
    );
  });
}

function checkNoPrefill({ role, blocks }) {
  const thinking = blocks.findLast(isThinking);
  refuseIf(
    role === 'assistant' && !(thinking && claimsOf(thinking)?.paused),
    'This model does not support assistant message prefill. The conversation must end with a user message.',
  );
}

export function checkToolPairs(turns) {
  const callsIn = (turn) => turn?.blocks.flatMap((block) => (block.type === 'tool_use' ? block.id : [])) ?? [];
  const resultsIn = (turn) => turn?.blocks.flatMap((block) => block.tool_use_id ?? []) ?? [];
  refuseIf(repeated(turns.flatMap(callsIn)), 'messages: `tool_use` ids must be unique');
  turns.forEach((turn, index) => {
    const results = resultsIn(turn);
    const [asked, answered] = [callsIn(turns[index - 1]), resultsIn(turns[index + 1])];
    const unanswered = callsIn(turn).filter((id) => !answered.includes(id));
    const unasked = results.filter((id) => !asked.includes(id));
    const at = `messages.${turn.at}`;
    refuseIf(unanswered.length, `${at}: \`tool_use\` ids without \`tool_result\` blocks right after: ${unanswered}`);
    refuseIf(unasked.length, `${at}: unexpected \`tool_use_id\` in \`tool_result\` blocks: ${unasked}`);
    refuseIf(repeated(results), `${at}: each \`tool_use\` must have a single result`);
    refuseIf(
      turn.blocks.slice(0, results.length).some(({ type }) => type !== 'tool_result'),
      `${at}: \`tool_result\` blocks must come before any other content`,
    );
  });
}

/** Throws `Refused` where the real API would refuse. A request with no `max_tokens` only counts tokens. */
export function validate(schema, request, headers, models) {
  const issue = schema.safeParse(request).error?.issues[0];
  if (issue) throw new Refused(`${issue.path.join('.') || 'body'}: ${issue.message}`);
  const model = findModel(models, request.model);
  checkSettings(request, headers, model);
  checkStrictSchemas(request, model);

  const turns = turnsOf(request);
  checkRoles(turns);
  checkToolPairs(turns);

  const parts = partsOf(request);
  checkMarks(request, parts);
  const sign = checkThinking(parts, model);
  const tokens = tokensOf(parts);
  if ('max_tokens' in request) {
    checkNoPrefill(turns.at(-1));
    refuseIf(tokens > model.contextWindow, `prompt is too long: ${tokens} tokens > ${model.contextWindow} maximum`);
  }
  return { model, parts, tokens, sign };
}
