/** An amount as people type it: `0.5`, `$1,000`, `0,50`, `２ 美元`. Undefined for anything else. */
export function parseUsd(typed: string): number | undefined {
  const figure = typed
    .normalize('NFKC')
    .replace(/^\s*(US)?\$|(\$|usd|dollars?|美元|美金)\s*$/gi, '')
    .trim();
  const hasThousands = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(figure);
  const plain = hasThousands ? figure.replaceAll(',', '') : figure.replace(/[,。]/, '.');
  return (/^\d{0,9}(\.\d*)?$/.test(plain) && Number(plain)) || undefined;
}
