import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** Stands for a service of the user's, on a free port or a socket file. `requests` are the methods that reached it. */
export async function userService(socket?) {
  const requests = [];
  const server = createServer((request, response) => (requests.push(request.method), response.end('10')));
  await once(socket ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { requests, port: server.address().port };
}
