import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Image } from '../../src/schemas/model';
import { IconButton } from '../parts/buttons';

/** The API scales down anything larger, so more pixels would only make the request longer. */
const LONGEST_EDGE = 1568;
/** PNG keeps text sharp. Past this length the picture is more like a photograph, which JPEG holds in far less. */
const LONGEST_PNG = 1_500_000;

export async function readScreenshot(file: File): Promise<Image> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_EDGE / Math.max(bitmap.width, bitmap.height));
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(bitmap.width * scale));
  canvas.height = Math.max(1, Math.round(bitmap.height * scale));
  const context = canvas.getContext('2d')!;
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);

  const encode = (mediaType: Image['mediaType']): Image => ({
    mediaType,
    base64: canvas.toDataURL(mediaType).split(',')[1]!,
  });
  const png = encode('image/png');
  return png.base64.length > LONGEST_PNG ? encode('image/jpeg') : png;
}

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
