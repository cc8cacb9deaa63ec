// The project's own sequencer, which also drops the files that were not asked for.
'use strict';
const { isSelected, plan } = require('./events.cjs');

const own = require(plan.jestSequencer);

module.exports = class extends (own.default ?? own) {
  async sort(tests) {
    return (await super.sort(tests)).filter(({ path }) => isSelected(path));
  }
};
