// Stands in for `go` on the PATH, and runs `go test` with Go's own counters in every package of the module.
const { readFileSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { capture, run, start } = require('../shim.cjs');
const { parseTestCommand } = require('./arguments.cjs');

const plan = JSON.parse(process.env.FLEET_PROBE);
const FIELDS = '{{.ImportPath}}\t{{.Dir}}\t{{with .Module}}{{.Main}}{{end}}';

async function main(args) {
  const command = parseTestCommand(args);
  if (!command) return run('go', args);
  const { before, buildFlags, flags, namesFiles } = command;
  const targets = plan.file?.endsWith('.go') && !namesFiles ? [dirname(plan.file)] : command.packages;
  const listed = capture('go', [...before, 'list', '-e', '-deps', '-test', '-f', FIELDS, ...buildFlags, ...targets]);
  const own = (listed ?? '')
    .split(/\r?\n/)
    .map((row) => row.split('\t'))
    // The variants that Go makes for a test binary are no packages to ask for.
    .filter(([path, , isMain]) => (isMain === 'true' || path === 'command-line-arguments') && !/ |\.test$/.test(path));
  if (!own.length) return run('go', args);

  const folders = Object.fromEntries(own);
  process.env.FLEET_GO_FOLDERS = JSON.stringify(folders);
  const covering = [
    ...['-count=1', '-vet=off', '-covermode=atomic', `-coverpkg=${Object.keys(folders).join(',')}`],
    `-exec="${process.execPath}" "${join(__dirname, 'test-binary.cjs')}"`,
    `-overlay=${survivingPanics([plan.file ?? [], plan.scratch ?? []].flat())}`,
  ];
  // Where Fleet runs inside an editor, that program is Node only with this set.
  process.env.ELECTRON_RUN_AS_NODE = '1';
  return run('go', [...before, 'test', ...covering, ...targets, ...flags]);
}

/** A binary that panics writes no profile. In these copies of the tests, line for line, a panic is a failure. */
function survivingPanics(files) {
  const copies = files
    .filter((file) => file.endsWith('_test.go'))
    .map((file, number) => {
      const [copy, recover] = [join(plan.records, `${number}.go`), `fleetRecover${number}`];
      const text = readFileSync(file, 'utf8')
        .replace(/^package \w+/m, '$&; import fleetDebug "runtime/debug"')
        .replace(/\bfunc(?: Test\w*)?\(([a-zA-Z]\w*) \*testing\.T\) \{/g, `$& defer ${recover}($1.Errorf);`);
      const helper = `func ${recover}(fail func(string, ...interface{})) {
        if cause := recover(); cause != nil { fail("panic: %v\\n%s", cause, fleetDebug.Stack()) }
      }`;
      writeFileSync(copy, `${text}\n${helper}\n`);
      return [file, copy];
    });
  const overlay = join(plan.records, 'overlay.json');
  writeFileSync(overlay, JSON.stringify({ Replace: Object.fromEntries(copies) }));
  return overlay;
}

start(main);
