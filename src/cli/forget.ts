import { EXIT, progress, type CliResult } from './output';
import { forget } from './remembered';
import { currentFolder } from './terminal-host';

export function run(): Promise<CliResult> {
  forget(currentFolder()[0]!.folder);
  progress('Fleet will ask again before it runs any command in this folder.');
  return Promise.resolve({ exit: EXIT.done, text: '', json: {} });
}
