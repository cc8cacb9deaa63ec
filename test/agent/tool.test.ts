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
