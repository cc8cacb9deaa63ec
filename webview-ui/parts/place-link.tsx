import type { ReactNode } from 'react';
import { formatPlace, type Place } from '../../src/schemas/place';
import { post } from '../host';

const LONG_NAME = 40;

const abbreviate = (name: string): string =>
  name.length > LONG_NAME ? name.replace(/^.+(?=(\/[^/]+){2}$)/, '…') : name;

export function PlaceLink({ place, children }: { place: Place; children?: ReactNode }): ReactNode {
  const name = formatPlace(place);
  return (
    <a
      href="#"
      title={name}
      onClick={(event) => {
        // The editor follows any link whose click reaches the document.
        event.preventDefault();
        event.stopPropagation();
        post({ type: 'openPlace', place });
      }}
    >
      {children ?? abbreviate(name)}
    </a>
  );
}
