import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands between a test and its database, as a network that can go silent. */
export async function startRelay(databaseUrl) {
  const { hostname, port } = new URL(databaseUrl);
  const sockets = new Set();
  let [isSilent, lastWord] = [false, undefined];
  const server = createServer((near) => {
    const far = connect(Number(port || 5432), hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
      from.on('close', () => (sockets.delete(from), to.destroy()));
      if (isSilent) from.pause();
    }
    near.on('data', (bytes) => {
      if (lastWord === undefined || !bytes.includes(lastWord)) return;
      lastWord = undefined;
      far.removeAllListeners('data').on('data', (answer) => answer.includes('Z\0\0\0\x05') && far.destroy());
    });
  });
  const cut = () => sockets.forEach((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${server.address().port}` }).href,
    /** Connections stay open and new ones are accepted, but nothing passes. */
    hang() {
      isSilent = true;
      for (const socket of sockets) socket.pause();
    },
    /** New connections work, but the old ones stay silent, as after a failover. */
    resume: () => void (isSilent = false),
    /** The next statement that holds this text runs, and its connection is cut in the place of its answer. */
    loseAnswerTo: (text) => void (lastWord = text),
    /** Drops the open connections, and takes new ones. */
    cut,
    close() {
      server.close();
      cut();
    },
  };
}
