import type { APIError } from '@anthropic-ai/sdk';
import { t } from '@vscode/l10n';
import { contextFull, ModelError } from '../../models/model';
import { messageOf } from '../../refusal';

type Sdk = typeof import('@anthropic-ai/sdk');

// Providers agree on neither a status nor a code for these, so their words decide.
const NO_CREDIT = /credit balance|insufficient (balance|credit|quota)|specified.* usage limits|余额不足/i;
const NO_MODEL =
  /(unknown|invalid|unsupported) model|not a valid model|model not exist|supported api model|data retention|模型不存在/i;
const CONTEXT_FULL =
  /prompt (is too long|exceeds)|input is too long|context.(window|length|size|limit)|model token limit/i;

/** Says what kind of failure an error of the SDK's is, in words for the user. */
export function toModelError(error: unknown, sdk: Sdk, account: string, model?: string): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof sdk.APIConnectionError) {
    return new ModelError('transient', t('The connection to the model failed: {0}', innermostMessage(error)));
  }
  if (!(error instanceof sdk.APIError)) return new ModelError('other', messageOf(error));

  const { status, said } = answerOf(error as APIError);
  if (status === 401) return new ModelError('key', t('The API key was not accepted.'));
  if (status === 402 || error.errorCode === 'enforced_spend_limit_reached' || NO_CREDIT.test(said)) {
    return new ModelError('other', t('Your account at {0} has no credit left: {1}', account, said));
  }
  if (status >= 500 || [408, 409, 429].includes(status)) {
    return new ModelError(
      'transient',
      t('The provider is busy or failing: {0}', said),
      retryAfterSeconds(error as APIError),
    );
  }
  if (status === 413 || CONTEXT_FULL.test(said)) return contextFull();
  const isNowhere = status === 404 || status === 405;
  if (isNowhere && !model) return new ModelError('other', t('This address lists no models.'));
  // The API itself explains a 404. A bare one is from the web server around it.
  if (isNowhere && !error.apiMessage && !/\bmodel\b/i.test(said)) return notTheApi(String(status));
  if (model && (isNowhere || NO_MODEL.test(said))) {
    return new ModelError('missingModel', `${t('The provider has no model {0} for this key.', model)} ${said}`);
  }
  return new ModelError('other', t('The provider refused the request: {0}', said));
}

export const notTheApi = (answer: string): ModelError =>
  new ModelError(
    'missingModel',
    t(
      'This address does not answer as Anthropic’s API does. Many providers serve that under /anthropic. It said: {0}',
      oneLine(answer),
    ),
  );

/** What the provider found wrong with the request itself, or nothing for a failure of another kind. */
export function refusalOf(error: unknown, sdk: Sdk): string {
  if (!(error instanceof sdk.APIError)) return '';
  const { status, said } = answerOf(error as APIError);
  return [400, 403, 404, 422].includes(status) && !NO_MODEL.test(said) ? said : '';
}

function answerOf(error: APIError): { status: number; said: string } {
  // An error in mid-stream has no status of its own.
  const status = error.status ?? (error.type === 'invalid_request_error' ? 400 : 500);
  return { status, said: oneLine((typeof error.apiMessage === 'string' && error.apiMessage) || error.message) };
}

const oneLine = (said: string): string => said.replace(/\s+/g, ' ').slice(0, 500);

function retryAfterSeconds({ headers }: APIError): number | undefined {
  const value = headers?.get('retry-after') ?? '';
  return Number(value) || (Date.parse(value) - Date.now()) / 1000 || undefined;
}

const innermostMessage = (error: Error): string =>
  (error.cause instanceof Error && innermostMessage(error.cause)) || error.message;
