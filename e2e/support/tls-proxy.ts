import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { pipeline } from 'node:stream';

const CERTIFICATE = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1 -keyout -';

/** A proxy on loopback that ends TLS, with a certificate of its own making. It passes `Host` on, and adds `headers`. */
export async function startTlsProxy(upstream: () => string, headers = {}) {
  const pem = execFileSync('openssl', CERTIFICATE.split(' '), { stdio: 'pipe' });
  const https = createServer({ key: pem, cert: pem }, (incoming, outgoing) => {
    const options = { method: incoming.method, path: incoming.url, headers: { ...incoming.headers, ...headers } };
    const passed = request(upstream(), options, (reply) => {
      pipeline(reply, outgoing.writeHead(reply.statusCode, reply.headers), () => {});
    });
    incoming.pipe(passed).on('error', () => outgoing.destroy());
  });
  await once(https.listen(0, '127.0.0.1'), 'listening');
  return { url: `https://127.0.0.1:${https.address().port}`, close: () => https.close().closeAllConnections() };
}
