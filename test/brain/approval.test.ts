import { expect, test } from 'vitest';
import { onlyApproves } from '../../src/brain/approval';

test.for([
  'Looks good, go ahead',
  'LGTM!',
  'ok, build it please',
  'That’s fine. No changes.',
  '👍',
  '好的，开始吧',
  '没问题',
])('%j only approves', (words) => expect(onlyApproves(words)).toBe(true));

test.for([
  'Looks good, but use semicolons',
  'Do not build it',
  'no',
  'ok?',
  'Use Go',
  '不行',
  '好，但是用分号',
  'Sí, con comas',
])('%j is for the brain', (words) => expect(onlyApproves(words)).toBe(false));
