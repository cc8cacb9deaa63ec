import { statfs } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import { Refusal } from '../../refusal';
import { formatBytes } from '../../text';
import type { Layout } from './layout';
import type { Size } from './sources';
import type { Lease } from './store';

const LARGE: Size = { files: 300_000, bytes: 5 * 2 ** 30 };

export interface Approver {
  signal: AbortSignal;
  /** Asked before a very large first copy. */
  confirmLarge(size: Size): Promise<boolean>;
}

/** Measures a first copy before a byte of it is written, and refuses one that the disk or the user will not take. */
export async function approveFirstCopy(layout: Layout, { folder, thread }: Lease, approver: Approver): Promise<Size> {
  const size = await thread.run('measure', { layout, paths: layout.bases.map(({ from }) => from) }, approver.signal);
  const disk = await statfs(folder);
  const [needed, free] = [size.bytes + (size.files * disk.bsize) / 2, disk.bavail * disk.bsize];
  if (needed > free) {
    throw new Refusal(
      t(
        'A private copy needs {0}, and the disk that holds {1} has {2} free.',
        formatBytes(needed),
        folder,
        formatBytes(free),
      ),
    );
  }
  if ((size.files > LARGE.files || size.bytes > LARGE.bytes) && !(await approver.confirmLarge(size)))
    throw new Refusal(
      t('No private copy was made: the project is very large ({0} files, {1}).', size.files, formatBytes(size.bytes)),
    );
  return size;
}
