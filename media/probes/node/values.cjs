// The variables of a paused frame, each as a short text.
'use strict';

const SCOPES = ['block', 'catch', 'local', 'closure', 'module'];

/** Runs inside the program, in whichever context the frame is. It calls no getter. */
function describeProperties(prefix) {
  const entriesOf = (object, most) =>
    Object.keys(object)
      .slice(0, most)
      .map((key) => [key, Object.getOwnPropertyDescriptor(object, key)])
      .flatMap(([key, property]) => ('value' in property ? [[key, property.value]] : []));
  const listed = (items, count) => [...items, ...(count > items.length ? [`…${count} in all`] : [])].join(', ');
  function show(value, depth) {
    if (typeof value === 'string') return JSON.stringify(value.slice(0, 400));
    if (typeof value === 'function') return 'function';
    if (typeof value !== 'object' || !value) return String(value);
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (/^(RegExp|Date|Error)$/.test(type)) return String(value);
    if (/^(Map|Set)$/.test(type)) return `${type}(${value.size})`;
    if (type.endsWith('Array')) {
      const items = depth ? Array.from(value.slice(0, 4), (item) => show(item, depth - 1)) : [];
      return `[${listed(items, value.length)}]`;
    }
    const fields = depth ? entriesOf(value, 6).map(([key, field]) => `${key}: ${show(field, depth - 1)}`) : [];
    return `{${listed(fields, Object.keys(value).length)}}`;
  }
  return entriesOf(this, 60).flatMap(([name, value]) =>
    typeof value === 'function' ? [] : [[prefix + name, show(value, 2)]],
  );
}

function valuesIn({ scopeChain, this: self }, ask) {
  const holders = scopeChain.filter(({ type }) => SCOPES.includes(type)).map(({ object }) => [object, '']);
  const entries = [...holders, [self, 'this.']].flatMap(([{ objectId }, value]) => {
    const call = { objectId, functionDeclaration: String(describeProperties), arguments: [{ value }] };
    return (objectId && ask('Runtime.callFunctionOn', { ...call, returnByValue: true })?.result.value) || [];
  });
  // Of two variables with one name, the inner counts.
  return Object.fromEntries(entries.reverse());
}

module.exports = { valuesIn };
