// Secret files that lie in the open, outside the hidden folders.
import { readdirSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { ifReadable, realPath } from '../disk';
import { isSecretFile } from '../secrets';

const MOST_FOLDERS = 300;
const SYSTEM = ['/etc/shadow', '/etc/gshadow', '/etc/ssl/private', '/etc/kubernetes', '/etc/mysql/debian.cnf'];
const NAMES_CREDENTIALS = /CREDENTIALS|KUBECONFIG|(TOKEN|PASS|PASSWORD|SECRET|KEY)_?(FILE|PATH)$|^NETRC$/;

/** Those of the system, those that a variable names, and those in these folders or one level down. */
export function credentialsNear(folders: string[]): string[] {
  const entriesOf = (folder: string): string[] =>
    (ifReadable(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
  const first = folders.flatMap(entriesOf);
  const near = [...first, ...first.slice(0, MOST_FOLDERS).flatMap(entriesOf)];
  const { CARGO_HOME = '' } = process.env;
  const named = Object.entries(process.env).flatMap(([name, value = '']) =>
    NAMES_CREDENTIALS.test(name) ? value : [],
  );
  const files = [...near.filter(isSecretFile), ...named, join(CARGO_HOME, 'credentials.toml')].filter(
    (path) => isAbsolute(path) && ifReadable(() => statSync(path).isFile()),
  );
  return [...SYSTEM, ...files].map(realPath);
}
