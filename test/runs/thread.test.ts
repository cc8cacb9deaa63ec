import { expect, test } from 'vitest';
import * as z from 'zod';
import { RunLog } from '../../src/runs/log';
import { Thread } from '../../src/runs/thread';
import { tempFolder } from '../support/folders';

const threadOn = (log) => new Thread(log, '1', new AbortController().signal);

test('a step that a later Fleet adds gets no other step’s value', async () => {
  const log = new RunLog(tempFolder());
  await threadOn(log).remember('price', z.number(), () => 5);

  const resumed = threadOn(log);
  expect(await resumed.remember('quantity', z.number(), () => 2)).toBe(2);
  expect(await resumed.remember('price', z.number(), () => 7)).toBe(5);
});

test('a stored value of the wrong shape is refused', async () => {
  const log = new RunLog(tempFolder());
  await threadOn(log).remember('price', z.string(), () => 'five');
  await expect(threadOn(log).remember('price', z.number(), () => 5)).rejects.toThrow('expected number');
});
