import { t } from '@vscode/l10n';
import { messageOf } from '../refusal';

/** Why Fleet could not write in a folder of its own, and the cure. */
export function whyUnwritable(error: unknown, folder: string): string {
  const { code = '', syscall, path } = error as NodeJS.ErrnoException;
  if (['ENOSPC', 'EDQUOT'].includes(code))
    return t(
      'There is no space left on the disk that holds {0}. Free some, or set FLEET_HOME to another folder.',
      folder,
    );
  // Making nested folders on a read-only disk fails as if the first of them were missing.
  const cannotMake = syscall === 'mkdir' && ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes(code);
  return cannotMake || code === 'EROFS' || (code === 'EACCES' && path?.startsWith(folder))
    ? t('{0} is read-only, or is not a folder that you may write in. Set FLEET_HOME to one that is.', folder)
    : messageOf(error);
}
