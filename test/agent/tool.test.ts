import { expect, test } from 'vitest';
import * as z from 'zod';
import { tool } from '../../src/agent/tool';

test('a tool’s schema loses its limits, and keeps parameters that are named like them', () => {
  const input = z.object({ maximum: z.number().max(9), default: z.array(z.string().min(1)).default([]) });
  expect(tool('clamp', '', input, async () => '').define().inputSchema).toEqual({
    type: 'object',
    properties: { maximum: { type: 'number' }, default: { type: 'array', items: { type: 'string' } } },
    required: ['maximum'],
  });
});

test('a terse schema gives the shape of a list’s items in words', () => {
  const change = z.object({ at: z.string(), tier: z.enum(['low', 'high']), after: z.array(z.number()).default([]) });
  const { inputSchema } = tool('plan', '', z.object({ changes: z.array(change) }), async () => '').define(true);
  expect(inputSchema.properties).toEqual({
    changes: { type: 'array', items: { type: 'object', description: '{at, tier: low|high, after?: [number]}' } },
  });
});
