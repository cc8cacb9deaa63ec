// What the sandbox adds to a command, beside the same command in a copy without one.
import { join } from 'node:path';
import { PrivateCopy } from '../src/project/copy/private-copy';
import { withProject } from './measure';
import { median, printTable } from './table';

const ROUNDS = 51;
const options = { signal: new AbortController().signal, timeLimitSeconds: 60 };

export const run = () =>
  withProject({ 'a.js': '' }, async ({ project, home }) => {
    const roots = [{ name: 'project', folder: project }];
    const copies = [false, true].map(
      (wantsSandbox) => new PrivateCopy(roots, join(home, `${wantsSandbox}`), { wantsSandbox }),
    );
    if (!(await copies[1].hasSandbox())) return console.log('Skipped: there is no sandbox here.');
    for (const copy of copies) await copy.sync({ ...options, unsaved: new Map(), confirmLarge: async () => true });

    const rows = [];
    for (const command of ['true', 'node a.js']) {
      const times = [[], []];
      for (let round = 0; round < ROUNDS * 2; round++) {
        const startedAt = performance.now();
        await copies[round % 2].run(command, options);
        times[round % 2].push(performance.now() - startedAt);
      }
      const [without, within] = times.map(median);
      const ms = [without, within, within - without].map((time) => `${time.toFixed(0)} ms`);
      rows.push([`\`${command}\``, ...ms, (within / without).toFixed(2)]);
    }
    printTable(['Command', 'Without', 'In the sandbox', 'Added', 'Ratio'], rows);
    for (const copy of copies) await copy.release();
  });
