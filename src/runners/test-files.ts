const TEST_FOLDER = /(^|\/)(_{0,2}(tests?|snapshots|mocks|fixtures)_{0,2}|specs?|test[_-]?data|[\w.]+\.Tests?)\//;
const TEST_NAME = /(^|[/._-])(tests?|spec)\.\w+$|(^|\/)(test_[^/]*|conftest)\.\w+$|[a-z\d](Tests?|Spec)\.\w+$/;

export const isInTestFolder = (path: string): boolean => TEST_FOLDER.test(path);

/** By its path alone, which is a good guess and no more: `src/spec.js` may be the product's. */
export const isTestFile = (path: string): boolean => isInTestFolder(path) || TEST_NAME.test(path);
