// A test installs what it lacks by itself. `npm test` does it here beforehand, while the checks keep the cores busy.
import { ensureEditorTools } from '../editor/harness/tools';
import { newerNode } from '../runners/newer-node';
import { installToolchains } from '../runners/toolchains';

await installToolchains();
await newerNode();
await ensureEditorTools();
