import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { THEMES, useSidebar } from './page';
import { STATES } from './states';

const sidebar = useSidebar();
const axe = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

async function openWithAxe() {
  await sidebar.open(STATES.empty);
  await sidebar.page.evaluate(axe);
}

const violations = (options = {}) =>
  sidebar.page.evaluate(async (options) => {
    const { violations } = await window.axe.run({ preload: false, resultTypes: ['violations'], ...options });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html} ${any[0]?.message}`));
  }, options);

const overflowing = () =>
  sidebar.page.$$eval('html, header, main, footer, .panel, .proposed-files', (boxes) =>
    boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className || box.tagName),
  );

const unfoldAll = () => sidebar.page.$$eval('[aria-expanded=false]', (folds) => folds.forEach((fold) => fold.click()));

test('every state, unfolded, passes axe and fits 280 px', async () => {
  await openWithAxe();
  for (const name of Object.keys(STATES)) {
    await sidebar.show(STATES[name]);
    if (name !== 'reading') await unfoldAll();
    expect.soft(await violations(), name).toEqual([]);
    expect.soft(await overflowing(), name).toEqual([]);
  }
});

test('text has enough contrast in every theme', async () => {
  await openWithAxe();
  await sidebar.page.setViewportSize({ width: 280, height: 2000 });
  await sidebar.show({ ...STATES.partial, banner: STATES.obstacle.banner, obstacle: STATES.obstacle.obstacle });
  for (const theme of THEMES) {
    await sidebar.theme(theme);
    expect.soft(await violations({ runOnly: ['color-contrast'] }), theme).toEqual([]);
  }
});

test('the list of files for an @ passes axe', async () => {
  await openWithAxe();
  await sidebar.page.getByRole('textbox').fill('@ca');
  await sidebar.tell({ type: 'files', query: 'ca', paths: ['src/cart.ts', 'test/cart.test.ts'] });
  expect(await sidebar.page.getByRole('listbox').count()).toBe(1);
  expect(await violations()).toEqual([]);
});

/** Names a folder to which the next test also saves a picture of every state in every theme. */
const pictures = process.env.FLEET_SCREENSHOTS;

test.for([280, 640])('every state, as it first shows, fits %i px', { timeout: 600_000 }, async (width) => {
  await sidebar.open(STATES.empty);
  await sidebar.page.setViewportSize({ width, height: 760 });
  for (const name of Object.keys(STATES)) {
    await sidebar.show(STATES[name]);
    expect.soft(await overflowing(), name).toEqual([]);
    for (const theme of pictures ? THEMES : []) {
      await sidebar.theme(theme);
      await sidebar.page.screenshot({ path: join(pictures, `sidebar-${theme}-${width}-${name}.png`) });
    }
  }
});
