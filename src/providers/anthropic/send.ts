import type { Anthropic } from '@anthropic-ai/sdk';
import type { Provider } from '../../models/model';
import { expectStream } from '../common/answer';
import { Extras } from '../common/extras';
import { toParams } from './request';
import { readStream } from './stream';
import { InputCounting } from './usage';

export interface MessagesClient {
  messages: Pick<Anthropic.Messages, 'create'>;
}

/** Sends through the Messages API, wherever it is served. Rejects with the SDK's own errors. */
export function messagesSender(
  connect: () => Promise<MessagesClient>,
  describe: Provider['describe'],
): Provider['send'] {
  const learnt = new Map<string, { extras: Extras; counting: InputCounting }>();

  return async (model, request, listener) => {
    const client = await connect();
    if (!learnt.has(model)) learnt.set(model, { extras: new Extras(describe(model)), counting: new InputCounting() });
    const { extras, counting } = learnt.get(model)!;

    const { data: events, response } = await extras.negotiate((allows) => {
      const { params, headers } = toParams(model, request, allows);
      return client.messages.create(params, { headers, signal: listener.signal }).withResponse();
    });
    await expectStream(response);
    return readStream(events, {
      ...listener,
      onUsage: (usage, isFinal) => listener.onUsage(counting.correct(usage, request), isFinal),
    });
  };
}
