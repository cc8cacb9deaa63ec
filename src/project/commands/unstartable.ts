/** The shell's own complaint, in any language. One from within a script names the script, and may be the bug. */
const SHELL_COMPLAINT = /^(\/usr)?(\/bin\/)?(bash|sh|env): /m;

const LAUNCHER_COMPLAINTS = [
  // The last word is the shell's: the command cannot be parsed, or its folder is missing.
  /(^|\n)\/bin\/(ba)?sh: (-c|[^:\n]+: (cd|Syntax error)): .*$/,
  /^'[^'\n]+' (is not recognized as an internal or external command|不是内部或外部命令)/m,
  /The term '[^'\n]+' is not recognized as (a|the) name of a cmdlet/,
  /^npm (error|ERR!) (Missing script:|could not determine executable|enoent Could not read package\.json|npx canceled)/im,
  /^\s*\[?ERR_PNPM_(NO_SCRIPT|NO_IMPORTER_MANIFEST_FOUND|RECURSIVE_RUN_NO_SCRIPT)\b/m,
  /^\s*(error|\[?ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\]?)\s+Command "[^"\n]+" not found/m,
  /^(bwrap|sandbox-exec): .*$(?![^])/,
  /^Usage Error: Couldn't find a script named/m,
  /^(.*[/\\])?python[\d.]*(\.exe)?: (No module named|can't open file|Error while finding module specification)/im,
  // With nothing that required it, the missing module is the script itself.
  /^ {2}code: 'MODULE_NOT_FOUND',\n {2}requireStack: \[\]/m,
];

/** A launcher that gives up says little more. Further from the end, the words are some test's output. */
const LAST_LINES = 15;

/** Whether a command failed because it is malformed or its folder, program, script or module is missing, so that nothing was tested. */
export function couldNotStart(exitCode: number | null, output: string): boolean {
  if (!exitCode) return false;
  const end = output.trimEnd().split('\n').slice(-LAST_LINES).join('\n');
  if ((exitCode === 126 || exitCode === 127) && SHELL_COMPLAINT.test(end)) return true;
  return exitCode === 9009 || LAUNCHER_COMPLAINTS.some((complaint) => complaint.test(end));
}
