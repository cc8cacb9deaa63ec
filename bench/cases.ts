// A folder of real bugs with no failing test. Each NAME/ holds `case.json`, the `project` before its fix, ready to test,
// and under `fixed/` the files that the fix changed. `case.json` has its row of the list, `fixSites` as
// `{ file, startLine, endLine }`, the paths of its `hiddenTests`, and `judge`, a command that runs those.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

/** Half of the cases may be tuned on, by the first digit of their commit. The rest are only reported. */
const halfOf = ({ fix }) => (fix[0] < '8' ? 'tuning' : 'unseen');

/** `wanted` lists names, or `tuning` or `unseen`. */
export function readCases(folder, wanted = 'tuning,unseen') {
  return readdirSync(folder)
    .sort()
    .filter((name) => existsSync(join(folder, name, 'case.json')))
    .map((name) => ({
      ...JSON.parse(readFileSync(join(folder, name, 'case.json'), 'utf8')),
      name,
      folder: realpathSync(join(folder, name)),
    }))
    .filter((each) => wanted.split(',').some((word) => word === each.name || word === halfOf(each)));
}
