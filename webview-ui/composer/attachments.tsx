import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Image } from '../../src/schemas/model';
import { IconButton } from '../parts/buttons';

export function Attachments({ images, onRemove }: { images: Image[]; onRemove: (image: Image) => void }): ReactNode {
  if (!images.length) return null;
  return (
    <ul className="attachments">
      {images.map((image, index) => (
        <li key={index}>
          <img src={`data:${image.mediaType};base64,${image.base64}`} alt={t('Screenshot {0}', index + 1)} />
          <IconButton icon="close" label={t('Remove screenshot {0}', index + 1)} onClick={() => onRemove(image)} />
        </li>
      ))}
    </ul>
  );
}
