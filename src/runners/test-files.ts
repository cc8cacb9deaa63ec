import { posix } from 'node:path';

const TEST_FOLDER = /(^|\/)(_{0,2}(tests?|snapshots|mocks|fixtures)_{0,2}|specs?|test[_-]?data|[\w.]+\.Tests?)\//;
const TEST_NAME = /(^|[/._-])(tests?|spec)\.\w+$|(^|\/)(test_[^/]*|conftest)\.\w+$|[a-z\d](Tests?|Spec)\.\w+$/;

export const isInTestFolder = (path: string): boolean => TEST_FOLDER.test(path);

/** By its path alone, which is a good guess and no more: `src/spec.js` may be the product's. */
export const isTestFile = (path: string): boolean => isInTestFolder(path) || TEST_NAME.test(path);

/** `cart` for `cart.test.js`, `test_cart.py`, `CartTest.java` and `cart/index.ts`. */
export function stemOf(path: string): string {
  const { name, dir } = posix.parse(path);
  const stem = name.replace(/^tests?_|[._-](tests?|spec)$|(?<=[a-z])(Tests?|Spec)$/, '').replace(/^_+/, '');
  return /^(index|init__|mod|lib|main)$/.test(stem) ? posix.basename(dir) || stem : stem;
}
