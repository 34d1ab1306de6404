import { TLSSocket } from 'node:tls';
import pg from 'pg';
import { NO_TLS, tlsAdviceFor, type TlsSettings, waysOf } from './tls';

export interface ClientConfig extends pg.ClientConfig {
  readonly tls: TlsSettings;
}

/** Of two failures, keeps what each has to say, unless one only found that the server has no TLS. */
function combined([first, second]: readonly Error[]): Error {
  if (second && first!.message === NO_TLS) return second;
  if (second && second.message !== NO_TLS && second.message !== first!.message)
    return Object.assign(second, { message: `${first!.message}; and at the second try, ${second.message}` });
  return Object.assign(first!, { message: (!second && tlsAdviceFor(first!)) || first!.message });
}

/** A client of `pg` that negotiates TLS as libpq does. A pool takes it as its `Client`. Add listeners once it is connected. */
export class Client extends pg.Client {
  readonly #config: ClientConfig;

  constructor(config: ClientConfig) {
    super({ ...config, ssl: false, sslnegotiation: 'postgres', stream: undefined } as pg.ClientConfig);
    this.#config = config;
  }

  override connect(): Promise<pg.Client>;
  override connect(done: (error: Error) => void): void;
  override connect(done?: (error: Error) => void): Promise<pg.Client> | void {
    const connected = this.#negotiate();
    if (!done) return connected;
    connected.then(() => (done as () => void)(), done);
  }

  async #negotiate(): Promise<pg.Client> {
    const { tls } = this.#config;
    const failures: Error[] = [];
    for (const ssl of waysOf(this.host, tls)) {
      const sslnegotiation = (ssl && tls.sslnegotiation) || 'postgres';
      // A client of `pg` connects only once, and a pool keeps this very object, so it takes over the state of a new one.
      Object.assign(this, new pg.Client({ ...this.#config, ssl, sslnegotiation } as pg.ClientConfig));
      // Without a listener a lost connection would end the process. The next statement reports it.
      this.on('error', () => {});
      try {
        await super.connect();
        return this;
      } catch (error) {
        const failure = error as NodeJS.ErrnoException;
        const { connection } = this;
        failures.push(failure);
        const isHandshake = connection.stream instanceof TLSSocket && failure.code !== undefined;
        connection.stream.destroy();
        // A server that refuses one way may take the other, but one that is gone or silent will not.
        if (!(isHandshake || failure instanceof pg.DatabaseError || failure.message === NO_TLS)) break;
        await this.end();
      }
    }
    throw combined(failures);
  }
}
