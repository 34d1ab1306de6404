import { execFileSync } from 'node:child_process';
import { chownSync, copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unprivileged } from '../scripts/postgres.js';
import { newBareFolder, newPostgresServer, query } from './databases';

/** Makes a certificate and its key. Without `signer` it is an authority's. */
function certify(folder, name, commonName, signer?) {
  const signing = signer ? `-CA ${signer}.crt -CAkey ${signer}.key -addext basicConstraints=CA:FALSE` : '';
  const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${commonName}
    -keyout ${name}.key -out ${name}.crt ${signing}`;
  execFileSync('openssl', args.trim().split(/\s+/), { cwd: folder, stdio: 'pipe' });
  return join(folder, `${name}.crt`);
}

/**
 * A PostgreSQL on loopback whose certificate names 127.0.0.1, and not localhost. It takes the user `either` with or
 * without TLS, `secure` only with it, `plain` only without, and `certified` only with the client's certificate.
 */
export async function newTlsServer() {
  const server = await newPostgresServer();
  const { folder } = newBareFolder();
  const [authority, stranger] = ['authority', 'stranger'].map((name) => certify(folder, name, name));
  certify(folder, 'server', '127.0.0.1', 'authority');
  const sslcert = certify(folder, 'client', 'certified', 'authority');

  const [{ data_directory: data }] = (await query(server.url, 'SHOW data_directory')).rows;
  const { uid, gid } = unprivileged();
  for (const file of ['server.crt', 'server.key', 'authority.crt']) {
    copyFileSync(join(folder, file), join(data, file));
    if (uid) chownSync(join(data, file), uid, gid);
  }
  for (const user of ['either', 'secure', 'plain', 'certified'])
    await query(server.url, `CREATE ROLE ${user} LOGIN SUPERUSER PASSWORD 's3cret'`);
  await query(server.url, 'ALTER SYSTEM SET ssl = on');
  await query(server.url, `ALTER SYSTEM SET ssl_ca_file = 'authority.crt'`);
  writeFileSync(
    join(data, 'pg_hba.conf'),
    `host all either 127.0.0.1/32 scram-sha-256
    hostssl all secure 127.0.0.1/32 scram-sha-256
    hostnossl all plain 127.0.0.1/32 scram-sha-256
    hostssl all certified 127.0.0.1/32 cert`,
  );
  server.stop();
  server.start();
  return { port: new URL(server.url).port, authority, stranger, sslcert, sslkey: join(folder, 'client.key') };
}
