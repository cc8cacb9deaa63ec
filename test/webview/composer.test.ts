import { expect, test } from 'vitest';
import { useSidebar } from './page';
import { asking, empty, STATES } from './states';

const sidebar = useSidebar();
const { open, tell, intents, button } = sidebar;
const box = (name = 'Message') => sidebar.page.getByRole('textbox', { name });

test('Enter sends once, Shift+Enter breaks the line, and the draft stays until it is taken', async () => {
  await open(empty);
  await sidebar.page.getByRole('combobox', { name: 'Mode' }).selectOption('Advisor');
  await box().fill('one');
  await box().press('Shift+Enter');
  await box().pressSequentially('two');
  await box().evaluate((box) => {
    const enter = () => box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    enter();
    enter();
  });
  expect(await intents()).toEqual([{ type: 'send', text: 'one\ntwo', mode: 'advise', images: [] }]);

  await sidebar.reload(STATES.obstacle);
  expect(await box().inputValue()).toBe('one\ntwo');
  await button('Send').click();
  expect(await intents()).toMatchObject([{ text: 'one\ntwo', mode: 'advise' }]);
  await box().fill('one\ntwothree');
  await tell({ type: 'sent' });
  expect(await box().inputValue()).toBe('three');
});

test('Enter that ends a composition sends nothing, in any text box', async () => {
  await open(empty);
  const boxes = [
    ['Message', empty],
    ['Command', asking({ kind: 'command', command: 'ls', purpose: 'agent' })],
    ['Your answer', asking({ kind: 'brain', text: 'Which cart?' })],
    ['What should change', asking({ kind: 'amend' })],
  ];
  for (const [name, state] of boxes) {
    await sidebar.show(state);
    await box(name).fill('购物车');
    await box(name).dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await box(name).dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    expect(await intents(), name).toEqual([]);
    await box(name).press('Enter');
    const sent = name === 'Message' ? { text: '购物车' } : { answer: { choice: 'yes', text: '购物车' } };
    expect(await intents(), name).toMatchObject([sent]);
  }
});

test('a budget is sent as typed, and only if it is enough', async () => {
  await open(STATES.budget);
  for (const text of ['plenty', '0.10', '0,15']) {
    await box('New budget').fill(text);
    await box('New budget').press('Enter');
  }
  expect(await intents()).toEqual([{ type: 'answer', id: 'q1', answer: { choice: 'yes', text: '0,15' } }]);
});

test('an answer whose question goes before it is sent moves to the input box', async () => {
  await open(empty);
  for (const [text, then] of [['Sent.', 'Answer'], ['Withdrawn.'], ['Skipped.', 'Skip']]) {
    await sidebar.show(asking({ kind: 'brain', text: 'Which cart?' }));
    await box('Your answer').fill(text);
    if (then) await button(then).click();
    await sidebar.show(STATES.stopped);
  }
  await expect.poll(() => box().inputValue()).toBe('Withdrawn.\nSkipped.');
});

test('an answer that is being typed outlasts a reload', async () => {
  await open(asking({ kind: 'brain', text: 'Which cart?' }));
  await box('Your answer').fill('The red one.');
  await sidebar.reload(STATES.stopped);
  expect(await box().inputValue()).toBe('The red one.');
});

test('the brain is picked before a run, and spoken to during it', async () => {
  await open(empty);
  await sidebar.page.getByRole('combobox', { name: 'Brain' }).selectOption('qwen');
  await sidebar.show(STATES.thinking);
  expect(await sidebar.page.getByRole('combobox').count()).toBe(0);
  expect(await sidebar.page.locator('footer').innerText()).toContain('To the brain: Claude Fable 5.2');
  await button('Stop').click();
  expect(await intents()).toEqual([{ type: 'pickBrain', id: 'ollama/qwen' }, { type: 'stop' }]);
});

test('the extension can add to the draft and focus it', async () => {
  await open(empty);
  await box().fill('mine');
  await box().blur();
  await tell({ type: 'compose', mode: 'orchestrate', text: '@docs' });
  await sidebar.page.keyboard.type(' ok\n');
  expect((await intents()).at(-1)).toMatchObject({ text: 'mine\n@docs ok', mode: 'orchestrate' });
});

test('@ completes a file from the keyboard, in the middle of the text', async () => {
  await open(empty);
  await box().fill('me@example.com 看 is wrong');
  await box().evaluate((box) => box.setSelectionRange(16, 16));
  await sidebar.page.keyboard.type('@ca');
  expect((await intents()).at(-1)).toEqual({ type: 'findFiles', query: 'ca' });
  await tell(
    { type: 'files', query: 'ca', paths: ['src/cart.ts', 'src/card.ts'] },
    { type: 'files', query: 'c', paths: ['late.ts'] },
  );
  await box().dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await sidebar.page.keyboard.press('ArrowDown');
  await sidebar.page.keyboard.type('\n!');
  expect(await box().inputValue()).toBe('me@example.com 看@src/card.ts ! is wrong');
  expect(await intents()).toEqual([]);
});

const paste = (size) =>
  box().evaluate(async (box, size) => {
    const canvas = size && new OffscreenCanvas(...size);
    canvas?.getContext('2d').fillRect(0, 0, 10, 10);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([(await canvas?.convertToBlob()) ?? 'broken'], 'a.png', { type: 'image/png' }));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, size);

test('a pasted screenshot is scaled down and can be removed, and a broken one is refused', async () => {
  await open(empty);
  await paste([20, 20]);
  await button('Remove screenshot 1').waitFor();
  await paste([3136, 400]);
  await button('Remove screenshot 2').waitFor();
  await button('Remove screenshot 1').click();
  await paste(undefined);
  expect(await sidebar.page.getByRole('alert').innerText()).toContain('could not be read');
  await button('Send').click();

  const [{ images }] = await intents();
  const sizes = images.map(({ base64 }) => [16, 20].map((at) => Buffer.from(base64, 'base64').readUInt32BE(at)));
  expect(sizes).toEqual([[1568, 200]]);
  await tell({ type: 'sent' });
  expect(await sidebar.page.locator('img').count()).toBe(0);
});

test('the page speaks the language of its bundle', async () => {
  await open(empty, { Send: '发送' });
  expect(await button('发送').count()).toBe(1);
});

test('an amendment goes with "Build it"', async () => {
  await open(asking({ kind: 'amend' }));
  await box('What should change').fill('Use semicolons.');
  await button('Build it').click();
  expect(await intents()).toEqual([{ type: 'answer', id: 'q1', answer: { choice: 'no', text: 'Use semicolons.' } }]);
});

test('so does one that was typed in the input box, which no other question takes', async () => {
  await open(asking({ kind: 'brain', text: 'Which cart?' }));
  await box().fill('Use semicolons.');
  await button('Skip').click();
  await sidebar.show(asking({ kind: 'amend' }));
  await button('Build it').click();
  expect((await intents()).map(({ typed }) => typed)).toEqual([undefined, { text: 'Use semicolons.', images: [] }]);
});
