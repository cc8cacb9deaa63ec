import type { ClientOptions } from '@anthropic-ai/vertex-sdk';
import { t } from '@vscode/l10n';
import type { Service } from '../../models/model';
import { checkedAddress, hiding } from '../common/endpoint';
import { CLIENT_OPTIONS, HEADERS_VARIABLE } from './client';
import { checkedRegion, cloudProvider } from './cloud';

const PROJECT = 'ANTHROPIC_VERTEX_PROJECT_ID';
const REGION = 'CLOUD_ML_REGION';
const ADDRESS = 'ANTHROPIC_VERTEX_BASE_URL';

export const vertex: Service = {
  name: 'vertex',
  label: 'Google Vertex AI',
  keyVariable: 'CLOUDSDK_AUTH_ACCESS_TOKEN',
  urlVariable: ADDRESS,
  options: {
    [PROJECT]: () => t('The id of your Google Cloud project'),
    [REGION]: () => t('The Google Cloud region. Leave it empty for “global”.'),
  },
  keyHint: () => t('An access token. Leave it empty to use “gcloud auth application-default login”.'),
  lacks: (_, read) => (read(PROJECT) ? undefined : PROJECT),
  open(key, read) {
    const region = (): string => read(REGION) ?? 'global';
    const address = read(ADDRESS);
    return cloudProvider(vertex, key, {
      prefixes: [''],
      isGlobal: () => region() === 'global',
      async connect(token) {
        const options = {
          ...CLIENT_OPTIONS,
          region: checkedRegion(REGION, region()),
          projectId: read(PROJECT) ?? null,
          baseURL: address ? checkedAddress(address) : null,
          authClient: token ? bearerOf(token) : null,
        };
        const { AnthropicVertex } = await import('@anthropic-ai/vertex-sdk');
        return hiding(HEADERS_VARIABLE, () => new AnthropicVertex(options));
      },
    });
  },
};

/** The SDK takes an `accessToken` too, but ignores it and looks for a login. */
const bearerOf = (token: string): ClientOptions['authClient'] =>
  ({
    getRequestHeaders: () => Promise.resolve(new Headers({ authorization: `Bearer ${token}` })),
  }) as ClientOptions['authClient'];
