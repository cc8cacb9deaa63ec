import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { parseArguments, readRequest } from '../../src/cli/arguments';
import { tempFolder } from '../support/folders';

const ERROR = 'TypeError: the total is not a number at all, in the cart\r\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

afterEach(() => vi.restoreAllMocks());

async function read(bytes, ...words) {
  const said = vi.spyOn(process.stderr, 'write').mockReturnValue(true).mockClear();
  const args = parseArguments(['fix', ...words, '--trace', join(tempFolder({ log: bytes }), 'log')]);
  const { task } = await readRequest(args, new AbortController().signal);
  return { trace: task.trace, said: said.mock.calls.join() };
}

test('a log that is partly UTF-16 is refused with the line and the cure', async () => {
  await expect(read(Buffer.concat([Buffer.from('Start\n'), utf16(ERROR)]))).rejects.toThrow(/line 2.*UTF-16.*as UTF-8/);
  await expect(read(Buffer.concat([utf16('\uFEFFStart\n'), Buffer.from(ERROR)]))).rejects.toThrow(/UTF-16.*line 2/);
  const chinese = `${'总价不是一个数字所以无法完成本次订单的结算'.repeat(3)}\n`;
  expect(await read(utf16(`\uFEFF${chinese}${ERROR}`))).toEqual({ trace: chinese + ERROR, said: '' });
});

test('bytes that do not decode are pointed out', async () => {
  expect((await read(Buffer.from(`${ERROR}déjà`, 'latin1'))).said).toMatch(
    /not valid utf8 from line 2.*save it as UTF-8/,
  );
});

test('an empty trace is named as such', async () => {
  await expect(read('\n')).rejects.toThrow(/log is empty/);
  expect((await read('', 'The total is wrong.')).said).toMatch(/log is empty/);
});
