const TEST_FOLDER = /(^|\/)(_{0,2}tests?_{0,2}|specs?|[\w.]+\.Tests?)\//;
const TEST_NAME = /(^|[/._-])(tests?|spec)\.\w+$|(^|\/)(test_[^/]*|conftest)\.\w+$|[a-z\d](Tests?|Spec)\.\w+$/;

export const isTestFile = (path: string): boolean => TEST_FOLDER.test(path) || TEST_NAME.test(path);
