// `npm run package [-- FILE]`: makes the .vsix for this platform, or for FLEET_TARGET.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';

// An extension's page in the editor reaches only https addresses, so the repository's own pictures and links would break.
const readme = readFileSync('README.md', 'utf8')
  .replace(/!\[[^\]]*\]\((?!https:)[^)]*\)\s*/g, '')
  .replace(/\[([^\]]*)\]\((?!https:|#)[^)]*\)/g, '$1');
mkdirSync('dist', { recursive: true });
writeFileSync('dist/README.md', readme);

await createVSIX({
  target: process.env.FLEET_TARGET ?? `${process.platform}-${process.arch}`,
  packagePath: process.argv[2],
  readmePath: 'dist/README.md',
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
