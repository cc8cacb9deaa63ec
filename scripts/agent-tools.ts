// The editor takes an agent's tools only from package.json. `npx tsx scripts/agent-tools.ts` copies them there.
import { readFileSync, writeFileSync } from 'node:fs';
import { callerTools } from '../src/caller/tools';
import { TOOL_PREFIX } from '../src/editor/names';

export const declaredTools = () =>
  callerTools().map(({ name, description, inputSchema }) => ({
    name: TOOL_PREFIX + name,
    displayName: `Fleet: ${name}`,
    toolReferenceName: name === 'diagnose' ? 'fleet' : TOOL_PREFIX + name,
    canBeReferencedInPrompt: true,
    modelDescription: description,
    inputSchema,
  }));

if (process.argv[1] === import.meta.filename) {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  manifest.contributes.languageModelTools = declaredTools();
  writeFileSync('package.json', `${JSON.stringify(manifest, null, 2)}\n`);
}
