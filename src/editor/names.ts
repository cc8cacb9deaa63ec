// The ids that package.json declares. The review registers its own commands, which have no use until a run is open.
export const VIEW = 'fleet.sidebar';
export const TOOL_PREFIX = 'fleet_';

export const COMMANDS = [
  'fleet.fix',
  'fleet.orchestrate',
  'fleet.advise',
  'fleet.newRun',
  'fleet.history',
  'fleet.paste',
  'fleet.stop',
  'fleet.openRun',
  'fleet.openPlace',
  'fleet.saveReport',

  'fleet.diagnoseSelection',
  'fleet.diagnoseTerminal',
  'fleet.diagnoseFailedCommand',
  'fleet.diagnoseClipboard',
  'fleet.diagnoseProblem',
  'fleet.diagnoseTest',
  'fleet.diagnosePause',

  'fleet.connect',
  'fleet.setKey',
  'fleet.chooseBrain',
  'fleet.chooseWorker',

  'fleet.clearCopies',
  'fleet.forgetCommands',
  'fleet.showLog',
] as const;
export type CommandName = (typeof COMMANDS)[number];
