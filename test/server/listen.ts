import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves on a free port of the loopback. */
export async function listen(handle, port = 0) {
  const server = createServer(handle);
  // Closing idle connections would race with a busy client's next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, '127.0.0.1'), 'listening');

  async function close() {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}
