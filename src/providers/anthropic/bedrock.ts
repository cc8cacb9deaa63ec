import { t } from '@vscode/l10n';
import type { Service, Variables } from '../../models/model';
import { checkedAddress, hiding } from '../common/endpoint';
import { CLIENT_OPTIONS, HEADERS_VARIABLE } from './client';
import { checkedRegion, cloudProvider } from './cloud';

const REGION = 'AWS_REGION';
const ADDRESS = 'ANTHROPIC_BEDROCK_BASE_URL';

const regionIn = (read: Variables): string => read(REGION) ?? read('AWS_DEFAULT_REGION') ?? '';

export const bedrock: Service = {
  name: 'bedrock',
  label: 'Amazon Bedrock',
  keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
  urlVariable: ADDRESS,
  options: { [REGION]: () => t('The AWS region, such as us-east-1') },
  keyHint: () => t('A Bedrock API key. Leave it empty to use your AWS login.'),
  lacks: (_, read) => (regionIn(read) ? undefined : REGION),
  open: (key, read) =>
    cloudProvider(bedrock, key, {
      prefixes: ['global', ...(/^(us|eu)-(?!gov)/.exec(regionIn(read))?.slice(1) ?? [])].map(
        (area) => `${area}.anthropic.`,
      ),
      isGlobal: (model) => /(^|\/)global\./.test(model),
      async connect(apiKey) {
        const awsRegion = checkedRegion(REGION, regionIn(read));
        const baseURL = checkedAddress(read(ADDRESS) ?? `https://bedrock-runtime.${awsRegion}.amazonaws.com`);
        const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
        const options = { ...CLIENT_OPTIONS, awsRegion, baseURL, apiKey: apiKey || null };
        return hiding(HEADERS_VARIABLE, () => new AnthropicBedrock(options));
      },
    }),
};
