import * as z from 'zod';
import { Refused } from '../errors';
import { digest } from '../tokens';

export const object = z.strictObject;
export const typed = (type, shape = {}) => object({ type: z.literal(type), ...shape });
export const effort = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
export const dataUrl = z.string().regex(/^data:image\/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+$/);
export const definition = {
  name: z.string().regex(/^[\w-]{1,64}$/),
  description: z.string(),
  parameters: z.looseObject({ type: z.literal('object') }),
};

export function parsed(schema, request) {
  const { data, error } = schema.safeParse(request);
  if (error) throw new Refused(`Invalid '${error.issues[0].path.join('.')}': ${error.issues[0].message}`);
  return data;
}

/** Stands for a model's reasoning before this call or text. */
export const thoughtBefore = (what: string) => `thought:${digest(what)}`;

export const pieces = (text: string) => text.match(/.{1,16}/gsu) ?? [];
export const textBlock = (text) => ({ type: 'text', text });
export const useBlock = (id, name, json) => ({ type: 'tool_use', id, name, input: JSON.parse(json) });
export const resultTurn = (tool_use_id, content) => ({
  role: 'user',
  content: [{ type: 'tool_result', tool_use_id, content }],
});
