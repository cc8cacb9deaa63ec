// An ESLint rule that keeps imports between folders one-way. Its option lists every folder, lowest first.
// A file may import from its own folder and from those before it. A subfolder counts as a folder of its own.
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';

const TOP = join(import.meta.dirname, '..');

const nameOf = (folder) => relative(TOP, folder).split(sep).join('/');

/** An import names a file, or a folder for its index. */
const folderOf = (target) =>
  existsSync(join(target, 'index.ts')) && !existsSync(`${target}.ts`) ? target : dirname(target);

export default {
  meta: {
    type: 'problem',
    schema: [{ type: 'array', items: { type: 'string' }, uniqueItems: true }],
    messages: {
      unlisted: 'Add {{folder}} to the order of folders in eslint.config.mjs.',
      upward: '{{from}} may not import from {{to}}, which comes later in the order of folders.',
    },
  },
  create({ filename, options: [order], report }) {
    const from = nameOf(dirname(filename));
    if (!order.includes(from))
      return { Program: (node) => report({ node, messageId: 'unlisted', data: { folder: from } }) };
    return {
      'Literal.source'(node) {
        if (!node.value.startsWith('.')) return;
        const to = nameOf(folderOf(resolve(dirname(filename), node.value)));
        if (!order.includes(to)) report({ node, messageId: 'unlisted', data: { folder: to } });
        else if (order.indexOf(to) > order.indexOf(from)) report({ node, messageId: 'upward', data: { from, to } });
      },
    };
  },
};
