// Runs inside the extension host. FLEET_ONLY keeps the cases whose names match it.
import { writeFileSync } from 'node:fs';
import { bytes } from './bytes';
import { decisions } from './decisions';
import { meanwhile } from './meanwhile';
import { Scene } from './scene';
import { wholeFiles } from './whole-files';

export async function run() {
  const results = [];
  for (const [name, play] of Object.entries({ ...bytes, ...meanwhile, ...wholeFiles, ...decisions })) {
    if (!name.match(process.env.FLEET_ONLY)) continue;
    // If the suite hangs, the end of its log says where.
    console.log(`Starting: ${name}`);
    const scene = new Scene(`case ${results.length}`);
    const failure = await play(scene).then(
      () => undefined,
      (error) => error.stack,
    );
    await scene.end();
    results.push({ name, failure });
  }
  writeFileSync(process.env.FLEET_RESULTS, JSON.stringify(results));
}
