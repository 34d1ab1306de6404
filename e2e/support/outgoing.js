// Preloaded into a server under test: prints a line whenever it opens a connection, sends a datagram or starts a program.
import { subscribe } from 'node:diagnostics_channel';
import { writeSync } from 'node:fs';
import { Server, Socket } from 'node:net';

const tell = (what) => writeSync(2, `outgoing: ${what}\n`);

// TLS, fetch and pg all come through here, before any look-up of the name. Node's own channel misses pg.
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { host, port, path } = typeof first === 'object' ? first : { port: first, host: second };
  tell(port ? `${host}:${port}` : path);
  return connect.apply(this, args);
};
subscribe('udp.socket', () => tell('a datagram'));
subscribe('child_process', ({ process: child }) =>
  child.once('spawn', () => child.spawnargs.at(-1).endsWith('dist/cli/worker.js') || tell('a program')),
);

// The server's two processes talk to each other, so each says where it listens.
const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  this.once('listening', () => writeSync(2, `listening: 127.0.0.1:${this.address().port}\n`));
  return listen.apply(this, args);
};
