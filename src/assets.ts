import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** A file that ships with Fleet. This module sits one folder below the package root, as source and as a bundle. */
export const asset = (path: string): string => join(import.meta.dirname, '..', path);

/** Resolves and loads the packages that are shipped unbundled. */
export const requireShipped: NodeJS.Require = createRequire(asset('package.json'));

export const version = async (): Promise<string> =>
  (JSON.parse(await readFile(asset('package.json'), 'utf8')) as { version: string }).version;
