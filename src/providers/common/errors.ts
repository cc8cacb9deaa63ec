import { t } from '@vscode/l10n';
import { contextFull, ModelError, type Provider } from '../../models/model';
import { messageOf } from '../../refusal';
import { answerOf, isNowhere, isSdkError } from './answer';

// Providers agree on neither a status nor a code for these, so their words decide.
const BAD_KEY =
  /valid api key|api key (is )?(not valid|expired)|security token.*(invalid|expired)|authentication failed/i;
const NO_CREDIT =
  /credit balance|insufficient.(balance|credit|quota)|specified.* usage limits|spend_limit_reached|余额不足/i;
const NO_MODEL =
  /(unknown|invalid|unsupported) model|not a valid model|model not exist|model_not_found|supported api model|model identifier is invalid|access to the model|data retention|模型不存在/i;
const CONTEXT_FULL =
  /prompt (is too long|exceeds)|input (is too long|token count|length)|context.(window|length|size|limit)|model token limit/i;

/** Where a request went. */
export interface Site {
  /** Whose account pays. */
  account: string;
  /** What to say of an address that answers as something else. */
  notTheApi(said: string): string;
  /** The failures that only this API has. */
  recognise?(error: unknown): ModelError | undefined;
}

/** Makes a provider whose calls reject with an SDK's errors into one that keeps the contract. */
export function withModelErrors(site: Site, provider: Provider): Provider {
  const failing =
    (model?: string) =>
    (error: unknown): never => {
      throw toModelError(error, site, model);
    };
  return {
    ...provider,
    list: (options) => provider.list(options).catch(failing()),
    send: (model, request, listener) => provider.send(model, request, listener).catch(failing(model)),
  };
}

/** Says what kind of failure an error of an SDK's is, in words for the user. */
function toModelError(error: unknown, site: Site, model?: string): ModelError {
  if (error instanceof ModelError) return error;
  const own = site.recognise?.(error);
  if (own) return own;
  const answer = answerOf(error);
  if (!answer) return isSdkError(error) ? connectionFailed(error) : new ModelError('other', messageOf(error));

  const { status, said, codes } = answer;
  const says = (words: RegExp): boolean => words.test(`${said} ${codes}`);
  if (status === 401 || says(BAD_KEY)) return new ModelError('key', t('The API key was not accepted.'));
  if (status === 402 || says(NO_CREDIT))
    return new ModelError('other', t('Your account at {0} has no credit left: {1}', site.account, said));
  if (status >= 500 || [408, 409, 429].includes(status))
    return new ModelError('transient', t('The provider is busy or failing: {0}', said), answer.retryAfterSeconds);
  if (status === 413 || says(CONTEXT_FULL)) return contextFull();
  if (isNowhere(answer) && !model) return new ModelError('other', t('This address lists no models.'));
  if (isNowhere(answer) && !answer.isExplained && !/\bmodel\b/i.test(said))
    return new ModelError('missingModel', site.notTheApi(said));
  if (model && (isNowhere(answer) || says(NO_MODEL)))
    return new ModelError('missingModel', `${t('The provider has no model {0} for this key.', model)} ${said}`);
  return new ModelError('other', t('The provider refused the request: {0}', said));
}

/** What the provider found wrong with the request itself, or nothing for a failure of another kind. */
export function refusalOf(error: unknown): string {
  const answer = answerOf(error);
  return answer && [400, 403, 404, 422].includes(answer.status) && !NO_MODEL.test(answer.said) ? answer.said : '';
}

export const connectionFailed = (error: unknown): ModelError =>
  new ModelError('transient', t('The connection to the model failed: {0}', innermostMessage(error)));

export const innermostMessage = (error: unknown): string =>
  (error instanceof Error && error.cause instanceof Error && innermostMessage(error.cause)) || messageOf(error);
