// Secret files that lie in what a command is shown.
import { readdirSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { ifReadable, realPath } from '../disk';
import { isSecretFile } from '../secrets';
import { isInstalledFolder } from '../secrets/files';

const FEW_FOLDERS = 150;
const SYSTEM = ['/etc/shadow', '/etc/gshadow', '/etc/ssl/private', '/etc/kubernetes', '/etc/mysql/debian.cnf'];
const NAMES_CREDENTIALS = /CREDENTIALS|KUBECONFIG|(TOKEN|PASS|PASSWORD|SECRET|KEY)_?(FILE|PATH)$|^NETRC$/;

export type SecretSearch = (folder: string, mostFolders?: number) => { files: string[]; isWhole: boolean };

/** A search that looks through a folder again only to go further than it did. */
export function secretSearch(): SecretSearch {
  const known = new Map<string, ReturnType<SecretSearch> & { mostFolders: number }>();
  return (folder, mostFolders = FEW_FOLDERS) => {
    const earlier = known.get(folder);
    if (!earlier || (!earlier.isWhole && earlier.mostFolders < mostFolders))
      known.set(folder, { ...secretFilesIn(folder, mostFolders), mostFolders });
    return known.get(folder)!;
  };
}

/** Looks in the shallowest folders first, and says whether it saw them all. */
function secretFilesIn(top: string, mostFolders: number): ReturnType<SecretSearch> {
  const [folders, files] = [[top], [] as string[]];
  for (let at = 0; at < Math.min(folders.length, mostFolders); at++) {
    for (const entry of ifReadable(() => readdirSync(folders[at]!, { withFileTypes: true })) ?? []) {
      const path = join(folders[at]!, entry.name);
      if (entry.isDirectory()) folders.push(...(isInstalledFolder(entry.name) ? [] : [path]));
      else if (isSecretFile(path)) files.push(path);
    }
  }
  return { files, isWhole: folders.length <= mostFolders };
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
