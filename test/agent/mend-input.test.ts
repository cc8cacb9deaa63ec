import { expect, test } from 'vitest';
import * as z from 'zod';
import { tool } from '../../src/agent/tool';
import { editSchema } from '../../src/agent/tools/edit-input';

const schema = z.object({
  places: z.array(z.string()).optional(),
  edits: z.array(editSchema).optional(),
  after: z.array(z.number()).optional(),
  done: z.boolean().optional(),
  note: z.string().optional(),
});
const echo = tool('echo', '', schema, async (input) => JSON.stringify(input));
const taken = async (input) => JSON.parse(await echo.execute(input, {}));
const EDIT = { at: 'a.js:1', new: '["x"]\n\ty' };

test.for([
  ['a list as JSON', { edits: JSON.stringify([EDIT]) }, { edits: [EDIT] }],
  ['a list as JSON twice', { edits: JSON.stringify(JSON.stringify([EDIT])) }, { edits: [EDIT] }],
  ['each item as JSON', { edits: [JSON.stringify(EDIT)] }, { edits: [EDIT] }],
  ['one item for a list', { edits: EDIT }, { edits: [EDIT] }],
  ['one item as JSON', { edits: JSON.stringify(EDIT) }, { edits: [EDIT] }],
  ['JSON with real line breaks', { edits: '[\n{"at":"a.js:1","new":"[\\"x\\"]\n\ty"}]' }, { edits: [EDIT] }],
  ['a path for a list', { places: '[id]/page.tsx' }, { places: ['[id]/page.tsx'] }],
  ['numbers and booleans as text', { after: '[1, 2]', done: 'true' }, { after: [1, 2], done: true }],
  [
    'null for what is left out',
    { note: null, edits: [{ at: 'a', old: null, new: null }] },
    { edits: [{ at: 'a', new: null }] },
  ],
  ['text that looks like JSON', { note: '["x"]', places: ['{}'] }, { note: '["x"]', places: ['{}'] }],
])('%s is taken as it was meant, and the logged call is left as it was', async ([, input, meant]) => {
  const sent = structuredClone(input);
  expect(await taken(input)).toEqual(meant);
  expect(input).toEqual(sent);
});

test.for([{ places: '["a", "b' }, { edits: '[{"at":"a","nwe":"x"}]' }, { done: 'perhaps' }, { places: [null] }])(
  '%j is still refused',
  (input) => expect(taken(input)).rejects.toThrow(/at (places|edits|done)/),
);
