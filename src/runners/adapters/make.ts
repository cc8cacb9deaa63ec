import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asset } from '../../assets';
import { quoteArgument } from '../../project/commands/shell';
import type { Variables } from './reporter';
import { ON_WINDOWS, type Runner } from './runner';

export const make: Runner = {
  detect: async (folder) => /^test:/m.test(await folder.text('Makefile')) && 'make test',
  reporter: {
    async prepare({ records }): Promise<Variables> {
      // Make cannot take a path with a space in it, which Fleet's own folder may have.
      if (ON_WINDOWS || /[^\w/.+-]/.test(records)) return {};
      const recipe = [process.execPath, asset('media/probes/recipe.cjs')].map(quoteArgument).join(' ');
      const script = `FLEET_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 exec ${recipe} "$@"\n`;
      await writeFile(join(records, 'recipe.sh'), script);
      await copyFile(asset('media/probes/make.mk'), join(records, 'make.mk'));
      return { MAKEFILES: { add: join(records, 'make.mk'), separator: ' ' } };
    },
  },
};
