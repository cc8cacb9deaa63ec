// What a server answered, from the error that an SDK makes of it.

/** The SDKs' errors are alike in this, and each SDK has classes of its own. */
interface SdkError extends Error {
  status?: number;
  headers?: Headers;
  /** The body. */
  error?: unknown;
}

interface Detail {
  message?: unknown;
  type?: string;
  code?: string | number;
  details?: { error_code?: string };
}

export interface Answer {
  status: number;
  said: string;
  /** Its types and codes, in one string. */
  codes: string;
  /** It has the form of an API's error. A bare status is from the web server around the API. */
  isExplained: boolean;
  retryAfterSeconds?: number;
}

export const isSdkError = (error: unknown): error is SdkError =>
  error instanceof Error && 'status' in error && 'headers' in error;

/** For a failure that an SDK passes on as if it were none. */
export const failureWith = (body: unknown, status?: number): SdkError =>
  Object.assign(new Error(typeof body === 'string' ? body : JSON.stringify(body)), {
    status,
    headers: undefined,
    error: body,
  });

/** Undefined where no server answered. */
export function answerOf(error: unknown): Answer | undefined {
  if (!isSdkError(error) || !(error.status ?? error.error)) return undefined;
  // Gemini puts its error in a list, and Bedrock and vLLM put theirs in nothing.
  const [body] = [error.error].flat() as ((Detail & { error?: Detail }) | undefined)[];
  const { message, type, code, details } = body?.error ?? body ?? {};
  const codes = [type, code, details?.error_code].join(' ');
  const retryAfter = error.headers?.get('retry-after') ?? '';
  return {
    // An error in mid-stream has no status of its own.
    status: error.status ?? (/invalid_|validation|context_length|\b400\b/i.test(codes) ? 400 : 500),
    said: ((typeof message === 'string' && message) || error.message).replace(/\s+/g, ' ').slice(0, 500),
    codes,
    isExplained: !!body?.error?.message,
    retryAfterSeconds: Number(retryAfter) || (Date.parse(retryAfter) - Date.now()) / 1000 || undefined,
  };
}

/** Some servers answer any path with a page, or with an error under status 200. */
export async function expectStream(response: Response): Promise<void> {
  if (/html|json/.test(response.headers.get('content-type') ?? '')) throw failureWith(await response.text(), 405);
}

export const isNowhere = ({ status }: Answer): boolean => status === 404 || status === 405;
