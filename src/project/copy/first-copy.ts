import { statfs } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import { Refusal } from '../../refusal';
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
    const [neededGb, freeGb] = [gigabytes(needed), gigabytes(free)];
    throw new Refusal(
      t('A private copy needs {0} GB, and the disk that holds {1} has {2} GB free.', neededGb, folder, freeGb),
    );
  }
  if ((size.files > LARGE.files || size.bytes > LARGE.bytes) && !(await approver.confirmLarge(size)))
    throw new Refusal(
      t('No private copy was made: the project is very large ({0} files, {1} GB).', size.files, gigabytes(size.bytes)),
    );
  return size;
}

const gigabytes = (bytes: number): string => (bytes / 2 ** 30).toFixed(1);
