import { once } from 'node:events';
import { createServer } from 'node:net';

/** Stands in for an engine that takes every connection and never answers. */
export async function listenSilently() {
  const silent = createServer((socket) => socket.unref().on('error', () => {})).unref();
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  return { silent, host: `127.0.0.1:${silent.address().port}` };
}
