// Turns V8's coverage of one script into places in the project's source files.
'use strict';
const { existsSync, readFileSync } = require('node:fs');
const { SourceMap } = require('node:module');
const { dirname, resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');

/** Where a statement or an arm of a condition may begin, however the code is laid out. Comments are passed over. */
const STEP = /\/\*[^]*?\*\/|(?<!\S)\/\/.*|(?<=[\n;{}?:|&)][ \t]{0,200})([\w$!'"`([-])/g;

function once(compute) {
  let kept;
  return () => (kept ??= [compute()])[0];
}

const pathOf = (url) => (url.startsWith('file:///') ? fileURLToPath(url) : url.replace(/\?.*/, ''));

/** Undefined for a script that is not the project's own. Nothing is read until some of it has run. */
function projectScript(url, sourceMapUrl, readSource, roots) {
  const path = pathOf(url);
  if (!roots.some((root) => path.startsWith(root + sep)) || path.includes(`${sep}node_modules${sep}`)) return undefined;
  const text = once(readSource);
  const original = once(() => readSourceMap(path, sourceMapUrl));
  const lineStarts = once(() => [0, ...Array.from(text().matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)]);
  const offsetOf = ({ lineNumber, columnNumber }) => lineStarts()[lineNumber] + columnNumber;
  let placeOf, endOfCode;
  const located = () => (placeOf ??= locator(path, lineStarts(), original()));
  return {
    placeAt: (location) => located()(offsetOf(location)),
    /** Each function that ran, with the steps in it that ran. */
    executed(functions) {
      const [source, placeOf] = [text(), located()];
      endOfCode ??= sourceMapUrl ? source.lastIndexOf('sourceMappingURL=') : Infinity;
      return functions.flatMap(({ functionName, ranges }, position) => {
        const { startOffset, endOffset, count } = ranges[0];
        // A runner wraps the module, its closing comment included, in a function of its own.
        const isWholeModule = endOffset - startOffset >= source.length || endOffset > endOfCode;
        const isFieldInitialiser = functionName.startsWith('<');
        const [start, end] =
          count && !isWholeModule && !isFieldInitialiser ? [placeOf(startOffset), placeOf(endOffset - 1)] : [];
        // A compiler's own helpers map to no place, or to a single one.
        if (!start || start.file !== end?.file || (start.line === end.line && start.column === end.column)) return [];
        const steps = stepsTaken(source, ranges, functions.slice(position + 1)).flatMap((step) => placeOf(step) ?? []);
        return {
          file: start.file,
          startLine: start.line,
          endLine: end.line,
          steps: steps.map((at) => [at.line, at.column]),
        };
      });
    },
  };
}

/** V8 lists a function's own range first, then the blocks in it whose count differs, outer before inner. */
function stepsTaken(source, ranges, laterFunctions) {
  const { startOffset: start, endOffset: end } = ranges[0];
  const taken = new Uint8Array(end - start);
  const mark = ({ startOffset, endOffset }, value) => taken.fill(value, startOffset - start, endOffset - start);
  for (const range of ranges) mark(range, range.count ? 1 : 0);
  for (const inner of laterFunctions) if (inner.ranges[0].startOffset < end) mark(inner.ranges[0], 0);
  const steps = [...source.slice(start, end).matchAll(STEP)].filter((match) => match[1] && taken[match.index]);
  return [start, ...steps.map(({ index }) => start + index)];
}

function locator(path, lineStarts, original) {
  return (offset) => {
    let line = 0;
    for (let stride = 2 ** 24; stride >= 1; stride /= 2) if (lineStarts[line + stride] <= offset) line += stride;
    const column = offset - lineStarts[line];
    if (!original) return { file: path, line: line + 1, column };
    const entry = original.map.findEntry(line, column);
    const file = original.files.get(entry.originalSource);
    return (
      file && {
        file,
        line: entry.originalLine + 1,
        column: entry.originalColumn,
        isAdded: entry.generatedLine !== line,
      }
    );
  };
}

/** Undefined where there is no map, or none of its sources is at hand. */
function readSourceMap(script, url) {
  if (!url) return undefined;
  try {
    const isInline = url.startsWith('data:');
    const path = isInline ? script : resolve(dirname(script), url);
    const payload = JSON.parse(isInline ? Buffer.from(url.split(',').pop(), 'base64') : readFileSync(path));
    const sources = payload.sources.map((name) => [
      name,
      resolve(dirname(path), payload.sourceRoot ?? '', pathOf(name)),
    ]);
    const files = new Map(sources.filter(([, file]) => existsSync(file)));
    return files.size ? { map: new SourceMap(payload), files } : undefined;
  } catch {
    return undefined;
  }
}

module.exports = { pathOf, projectScript };
