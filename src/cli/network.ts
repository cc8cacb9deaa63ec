import {
  EnvHttpProxyAgent,
  fetch,
  FormData,
  Headers,
  Request,
  Response,
  setGlobalDispatcher,
} from 'undici/index-fetch.js';
import { checkedAddress } from './models';

/** Node's own fetch is this same package. The bundled one starts sooner, from the code cache, and can use a proxy. */
export function prepareNetwork(): void {
  Object.assign(globalThis, { fetch, FormData, Headers, Request, Response });
  const [httpProxy, httpsProxy] = [proxyIn('http_proxy'), proxyIn('https_proxy')];
  if (!httpProxy && !httpsProxy) return;
  // Its warning that the agent is experimental is of no use to a user.
  process.removeAllListeners('warning');
  setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy }));
}

function proxyIn(variable: string): string | undefined {
  const name = [variable, variable.toUpperCase()].find((each) => process.env[each]?.trim());
  const address = name && process.env[name]!.trim();
  // curl and git take a bare host and port, so that is how many people set it.
  return address && checkedAddress(name, address.includes('://') ? address : `http://${address}`);
}
