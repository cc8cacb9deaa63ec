import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import type { Root } from '../project/roots';

export const currentFolder = (): Root[] => [{ name: basename(process.cwd()), folder: realpathSync.native('.') }];
