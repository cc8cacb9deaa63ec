// Bedrock and Vertex: each checks its own login, path and body, and the Messages server behind it does the rest.
import { request as post } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { Refused, refuseIf } from './errors';
import { startServer } from './index';
import { listen } from './listen';
import { sendJson } from './respond';

const KEY = 'made-up-cloud-key';
export const AWS_LOGIN = { AWS_ACCESS_KEY_ID: 'MADEUPACCESSKEY', AWS_SECRET_ACCESS_KEY: 'made-up-secret' };
const SIGNED =
  /^AWS4-HMAC-SHA256 Credential=MADEUPACCESSKEY\/\d{8}\/eu-west-1\/bedrock\/aws4_request, .*Signature=\w{64}$/;

const uint = (value: number, bytes = 4) => Buffer.from(value.toString(16).padStart(bytes * 2, '0'), 'hex');

/** One message of AWS's binary event stream. */
function awsFrame(headers: Record<string, string>, body) {
  const fields = Object.entries({ ...headers, ':content-type': 'application/json' }).map(([name, value]) =>
    Buffer.concat([uint(name.length, 1), Buffer.from(name), uint(7, 1), uint(value.length, 2), Buffer.from(value)]),
  );
  const [head, payload] = [Buffer.concat(fields), Buffer.from(JSON.stringify(body))];
  const prelude = Buffer.concat([uint(head.length + payload.length + 16), uint(head.length)]);
  const message = Buffer.concat([prelude, uint(crc32(prelude)), head, payload]);
  return Buffer.concat([message, uint(crc32(message))]);
}

const BEDROCK = {
  env: (url) => ({
    AWS_BEARER_TOKEN_BEDROCK: KEY,
    AWS_REGION: 'eu-west-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    ANTHROPIC_BEDROCK_BASE_URL: url,
  }),
  modelIn({ url, headers: { authorization } }) {
    const isKnown = authorization === `Bearer ${KEY}` || SIGNED.test(authorization);
    refuseIf(!isKnown, 'Authentication failed: Please make sure your API Key is valid.', 403);
    return /^\/model\/(?:global|eu)\.anthropic\.([^/]+)\/invoke-with-response-stream$/.exec(url)?.[1];
  },
  hasStreamField: false,
  failure: (status, message) =>
    status === 404 ? [400, { message: 'The provided model identifier is invalid.' }] : [status, { message }],
  streamType: 'application/vnd.amazon.eventstream',
  frame: (event) =>
    event.type === 'error'
      ? awsFrame({ ':message-type': 'exception', ':exception-type': 'internalServerException' }, event.error)
      : awsFrame(
          { ':message-type': 'event', ':event-type': 'chunk' },
          { bytes: Buffer.from(JSON.stringify(event)).toString('base64') },
        ),
};

const VERTEX = {
  env: (url) => ({
    CLOUDSDK_AUTH_ACCESS_TOKEN: KEY,
    ANTHROPIC_VERTEX_PROJECT_ID: 'made-up',
    ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
    METADATA_SERVER_DETECTION: 'none',
  }),
  modelIn({ url, headers: { authorization } }) {
    refuseIf(authorization !== `Bearer ${KEY}`, 'Request had invalid authentication credentials.', 401);
    return /^\/v1\/projects\/made-up\/locations\/global\/publishers\/anthropic\/models\/(.+):streamRawPredict$/.exec(
      url,
    )?.[1];
  },
  hasStreamField: true,
  failure: (code, message) => [code, [{ error: { code, message } }]],
  streamType: 'text/event-stream',
  frame: (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
};

async function startCloud(cloud, options) {
  const behind = await startServer(options);
  const received = [];

  async function route(incoming, response) {
    received.push(incoming.headers);
    const { anthropic_version: version, ...body } = await json(incoming);
    const model = cloud.modelIn(incoming);
    refuseIf(!model, `No such model or path: ${incoming.url}`, 404);
    refuseIf(!version || incoming.headers['anthropic-version'], 'anthropic_version: belongs in the body');
    refuseIf('model' in body || 'stream' in body !== cloud.hasStreamField, 'Extra inputs are not permitted');

    const headers = { 'x-api-key': behind.key, 'anthropic-version': version };
    const answer = await new Promise((resolve, reject) => {
      const forwarded = post(`${behind.url}/v1/messages`, { method: 'POST', headers }, resolve).on('error', reject);
      forwarded.end(JSON.stringify({ ...body, model, stream: true }));
      response.on('close', () => forwarded.destroy());
    });
    if (answer.headers['retry-after']) response.setHeader('retry-after', answer.headers['retry-after']);
    if (answer.statusCode !== 200) throw new Refused((await json(answer)).error.message, answer.statusCode);

    response.writeHead(200, { 'content-type': cloud.streamType });
    createInterface(answer)
      .on('line', (line) => line.startsWith('data: ') && response.write(cloud.frame(JSON.parse(line.slice(6)))))
      .on('close', () => response.end())
      .on('error', () => response.socket?.end());
  }

  const front = await listen((incoming, response) =>
    route(incoming, response).catch(({ status = 500, message }) => {
      const [code, body] = cloud.failure(status, message);
      sendJson(response, body, code);
    }),
  );
  const close = async () => void (await Promise.all([front.close(), behind.close()]));
  return { ...behind, url: front.url, key: KEY, env: cloud.env(front.url), received, close };
}

export const startBedrock = (options) => startCloud(BEDROCK, options);
export const startVertex = (options) => startCloud(VERTEX, options);
