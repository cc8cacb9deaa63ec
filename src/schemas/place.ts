// This file also runs in the page.

/** A file, or some of its lines. Lines count from 1 and a range includes both ends. */
export interface Place {
  file: string;
  from?: number;
  to?: number;
}

/** Reads `file`, `file:12`, `file:12-30`, `file:12:column` or `file#functionName`. */
export function parsePlace(text: string): Place & { name?: string; column?: number } {
  const [, file, from, to, column] = /^(.+?):(\d+)(?:-(\d+)|:(\d+))?$/.exec(text.trim()) ?? [];
  if (file) return { file, from: Number(from), to: Number(to ?? from), ...(column && { column: Number(column) }) };
  const [, holder, name] = /^(.+?\.\w+)#\.?([^/]+)$/.exec(text.trim()) ?? [];
  return holder ? { file: holder, name } : { file: text.trim() };
}

export function formatPlace({ file, from, to }: Place): string {
  if (from === undefined) return file;
  return to === undefined || to === from ? `${file}:${from}` : `${file}:${from}-${to}`;
}
