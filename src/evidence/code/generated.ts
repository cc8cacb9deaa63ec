import { indentOf } from '../../text';

const oneOf = (names: string): string => `(?:${names.trim().split(/\s+/).join('|')})`;

const ESBUILD = oneOf(`create defProps? defNormalProp getOwnProp\\w+ getProtoOf hasOwnProp propIsEnum export copyProps
  reExport toESM toCommonJS commonJS esm name require spreadValues spreadProps objRest publicField private\\w+
  accessCheck typeError decorate\\w+ async`);
const BABEL =
  oneOf(`interop\\w+ getRequireWildcardCache typeof classCallCheck createClass defineProperty defineProperties
  inherits inheritsLoose [gs]etPrototypeOf possibleConstructorReturn assertThisInitialized createSuper callSuper extends
  objectSpread2? objectWithoutProperties\\w* slicedToArray toConsumableArray arrayWith\\w*Holes arrayLikeToArray
  \\w*[iI]terableToArray\\w* nonIterable\\w+ createForOfIteratorHelper\\w* asyncToGenerator toPropertyKey toPrimitive`);

/** The first line of a helper that tsc, esbuild or Babel writes into its output. */
const HELPER = new RegExp(`^\\s*(?:var (__\\w+) = \\(this && this\\.\\1\\)|var __${ESBUILD} = |function _${BABEL}\\()`);
/** The line that opens the anonymous function around a whole module, as in UMD. */
const WRAPPER = /^(?:[;!]?\(?|\}\)?\([^()]{0,200}\(?)(?:function ?\([\w$, ]*\)|\(\) ?=>) ?\{\s*(?:.use strict.;)?$/;

/** The rows that a compiler or bundler added to JavaScript. They run all the time, and no fault is mended in them. */
export function generatedRows(lines: string[]): Set<number> {
  const rows = new Set<number>();
  let helperIndent: number | undefined;
  for (const [row, line] of lines.entries()) {
    const indent = indentOf(line);
    const goesOn =
      helperIndent !== undefined && (indent > helperIndent || (indent === helperIndent && line[indent] === '}'));
    if (!goesOn) helperIndent = HELPER.test(line) ? indent : undefined;
    if (helperIndent !== undefined || WRAPPER.test(line)) rows.add(row);
  }
  return rows;
}

const LONG_LINE = 200;
/** People put a space between every few characters. */
const LEAST_SPACES = 0.08;

/** Whether most of a script or style sheet is in long lines that no person wrote. */
export function isMinified(file: string, lines: string[]): boolean {
  if (!/\.([cm]?js|css)$/.test(file)) return false;
  const packed = lines.filter((line) => line.length > LONG_LINE && line.split(' ').length < line.length * LEAST_SPACES);
  return packed.join('').length * 2 > lines.join('').length;
}
