// A reporter for Vitest 1 and 2, which tell of tasks where later versions tell of modules and tests.
'use strict';
const { resolve } = require('node:path');
const { closeFile, describeError, openFile, report, RETRIED } = require('./events.cjs');
const { endAndKeepWatch, failOutsideTests, reportUnhandled } = require('./unhandled.cjs');

const STATUSES = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'skipped' };

const allIn = (task) => [task, ...(task.tasks ?? []).flatMap(allIn)];
const fileOf = (task) => resolve(task.filepath ?? task.file.filepath);
const titlesOf = (task) => (!task || task.filepath ? [] : [...titlesOf(task.suite), task.name]);
const nameOf = (task) => [(task.file ?? task).projectName, ...titlesOf(task)].filter(Boolean).join(' > ');

function reportTask(task) {
  const { state = task.mode, errors = [], retryCount } = task.result ?? {};
  if (task.type === 'suite') {
    for (const error of errors) failOutsideTests(fileOf(task), describeError(error), nameOf(task));
    if (task.filepath && STATUSES[task.result?.state]) closeFile(fileOf(task));
    return;
  }
  const passed = retryCount > 0 ? 'failed' : task.fails ? 'skipped' : 'passed';
  const status = state === 'pass' ? passed : (STATUSES[state] ?? 'unfinished');
  const message = status === 'failed' ? errors.map(describeError).join('\n') || RETRIED : undefined;
  report({ id: task.id, file: fileOf(task), name: nameOf(task), status, message, errors: errors.length });
}

const taskReporter = ({ state }) => ({
  onPathsCollected: (paths = []) => paths.forEach((path) => openFile(resolve(path))),
  onCollected: (files = []) => files.flatMap(allIn).forEach(reportTask),
  onTaskUpdate: (updates) => updates.flatMap(([id]) => state.idMap.get(id) ?? []).forEach(reportTask),
  onFinished(files = [], errors = []) {
    files.flatMap(allIn).forEach(reportTask);
    for (const error of errors) reportUnhandled(error, error.VITEST_TEST_PATH && resolve(error.VITEST_TEST_PATH));
    endAndKeepWatch();
  },
});

module.exports = { taskReporter };
