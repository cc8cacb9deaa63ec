// Secret files that lie in what a command is shown.
import { readdirSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { ifReadable, realPath } from '../disk';
import { isSecretFile } from '../secrets';
import { isInstalledFolder } from '../secrets/files';

const MOST_FOLDERS = 150;
const SYSTEM = ['/etc/shadow', '/etc/gshadow', '/etc/ssl/private', '/etc/kubernetes', '/etc/mysql/debian.cnf'];
const NAMES_CREDENTIALS = /CREDENTIALS|KUBECONFIG|(TOKEN|PASS|PASSWORD|SECRET|KEY)_?(FILE|PATH)$|^NETRC$/;

export type SecretSearch = (folder: string) => { files: string[]; isWhole: boolean };

/** A search that looks through each folder only once. */
export function secretSearch(): SecretSearch {
  const found = new Map<string, ReturnType<SecretSearch>>();
  return (folder) => {
    if (!found.has(folder)) found.set(folder, secretFilesIn(folder));
    return found.get(folder)!;
  };
}

/** Looks in the shallowest folders first, and says whether it saw them all. */
function secretFilesIn(top: string): ReturnType<SecretSearch> {
  const [folders, files] = [[top], [] as string[]];
  for (let at = 0; at < Math.min(folders.length, MOST_FOLDERS); at++) {
    for (const entry of ifReadable(() => readdirSync(folders[at]!, { withFileTypes: true })) ?? []) {
      const path = join(folders[at]!, entry.name);
      if (entry.isDirectory()) folders.push(...(isInstalledFolder(entry.name) ? [] : [path]));
      else if (isSecretFile(path)) files.push(path);
    }
  }
  return { files, isWhole: folders.length <= MOST_FOLDERS };
}

/** Those of the system, those that a variable names, and those in these folders. */
export function credentialsIn(folders: string[], search: SecretSearch): string[] {
  const { CARGO_HOME = '' } = process.env;
  const named = Object.entries(process.env).flatMap(([name, value = '']) =>
    NAMES_CREDENTIALS.test(name) ? value : [],
  );
  const found = [...new Set(folders)].flatMap((folder) => search(folder).files);
  const files = [...found, ...named, join(CARGO_HOME, 'credentials.toml')].filter(
    (path) => isAbsolute(path) && ifReadable(() => statSync(path).isFile()),
  );
  return [...SYSTEM, ...files].map(realPath);
}
