import { Paged } from './paged';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import type { Place } from '../../src/schemas/place';
import { PlaceLink } from './place-link';

/** A model's headings are no part of the page's outline. */
const Heading = ({ children }: { children?: ReactNode }): ReactNode => <p className="heading">{children}</p>;

const components: Components = {
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
  a({ href = '', children }) {
    const address = decode(href);
    const place = placeAt(address);
    if (place) return <PlaceLink place={place}>{children}</PlaceLink>;
    const spelledOut = typeof children === 'string' && address.endsWith(children);
    return (
      <>
        {children}
        {!spelledOut && ` (${address})`}
      </>
    );
  },
  img: ({ alt }) => alt,
  input: ({ checked }) => (checked ? '☑' : '☐'),
};

/** A model's text. HTML and addresses stay text, and nothing is fetched. */
export const Markdown = memo(({ text }: { text: string }) => (
  <div className="markdown">
    <ReactMarkdown components={components} remarkPlugins={[[remarkGfm, { singleTilde: false }]]} urlTransform={String}>
      {text}
    </ReactMarkdown>
  </div>
));

/** Reads `path#L12` or `path#L12-L20`, where the path is relative and does not climb. */
function placeAt(address: string): Place | undefined {
  const [, file, from, to] = /^(?:\.\/)?([^:#\\/][^:#\\]*)#L(\d+)(?:-L?(\d+))?$/.exec(address) ?? [];
  if (!file || file.split('/').includes('..')) return undefined;
  return { file, from: Number(from), to: Number(to ?? from) };
}

function decode(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}

/** A list of a model's texts. */
export function Bullets({ texts }: { texts: string[] }): ReactNode {
  return (
    <Paged items={texts} className="bullets">
      {(text, index) => (
        <li key={index}>
          <Markdown text={text} />
        </li>
      )}
    </Paged>
  );
}
