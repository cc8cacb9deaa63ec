import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ClientCapabilities,
  type Implementation,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { callerTools, define, onlyLooks } from '../caller/tools';
import { Calls } from './calls';
import { Workspace, type WorkspaceOptions } from './workspace';

export interface ServeOptions extends WorkspaceOptions {
  version: string;
  /** How long one call may last. */
  patienceMs?: number;
  transport?: Transport;
}

const APPLY = define('apply', 'Asks the user to approve the finished change, and then writes it.');

/** What a client says of itself with each request, since protocol 2026-07-28. Before that it said so once. */
interface Envelope {
  [CLIENT_INFO_META_KEY]?: Implementation;
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
}

/** Starts to serve one client, of either era of the protocol. Returns how to end, which stops the run. */
export function serve({ version, patienceMs, transport, ...options }: ServeOptions): () => Promise<void> {
  const workspace = new Workspace(options);
  const calls = new Calls(workspace, patienceMs);
  const tools = [...callerTools(), APPLY].map((tool) => ({
    ...tool,
    annotations: onlyLooks(tool.name) ? { readOnlyHint: true } : undefined,
  })) as Tool[];

  // The plain server, as a tool's input is checked where any model's is, so that the log has the mistakes too.
  function openServer(): Server {
    const server = new Server(
      { name: 'fleet', version },
      { capabilities: { tools: {} }, inputRequired: { maxRounds: 50 } },
    );
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
      if (!tools.some(({ name }) => name === params.name))
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${params.name}".`);
      const envelope: Envelope | undefined = mcpReq.envelope;
      const client = envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
      const { elicitation } = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities() ?? {};
      calls.callerName = client?.title ?? client?.name ?? 'Agent';
      workspace.canAsk = !!elicitation && (!!elicitation.form || !elicitation.url);
      return calls.handle(params.name, params.arguments ?? {}, mcpReq);
    });
    return server;
  }

  const connection = serveStdio(openServer, { transport });
  return () => calls.session.stop().then(() => connection.close());
}
