// Writes the overlay through which Go builds watch.go into each program and test binary, line for line.
'use strict';
const { readdirSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const NOT_BUILT = /^([._]|(vendor|testdata|node_modules)$)/;
const CONSTRAINED = /^\/\/ ?(go:|\+)build /m;

const { records, roots } = JSON.parse(process.env.FLEET_WATCH);
const [, imports, body] = /^import \(\n([^]*?)\n\)([^]*)/m.exec(readFileSync(join(__dirname, 'watch.go'), 'utf8'));

/** Each file with a main function, and one test file of each folder. */
function hostsIn(folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !NOT_BUILT.test(name));
  const files = entries
    .filter((entry) => entry.isFile() && entry.name.endsWith('.go'))
    .map(({ name }) => ({ path: join(folder, name), text: readFileSync(join(folder, name), 'utf8') }));
  return [
    ...files.filter(({ text }) => /^func main\(\)/m.test(text)),
    ...files.filter(({ path, text }) => path.endsWith('_test.go') && !CONSTRAINED.test(text)).slice(0, 1),
    ...entries.filter((entry) => entry.isDirectory()).flatMap(({ name }) => hostsIn(join(folder, name))),
  ];
}

const copies = roots.flatMap(hostsIn).map(({ path, text }, number) => {
  const copy = join(records, `watched-${number}.go`);
  writeFileSync(copy, text.replace(/^package \w+/m, `$&; import (${imports.replaceAll('\n', ';')})`) + body);
  return [path, copy];
});
writeFileSync(join(records, 'watched.json'), JSON.stringify({ Replace: Object.fromEntries(copies) }));
