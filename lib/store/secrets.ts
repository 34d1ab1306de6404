import { addressOf, type Login, type LoginInput, type ShownLogin } from '../model/connections';
import { type EngineKind, ENGINES } from '../model/engines';
import { Refusal, refusalAt } from '../model/faults';
import { compact, type Environment, quote } from '../model/values';
import { type Database, Records } from './database';
import { newSecret } from './keys/key-file';
import { hashKeyContext } from './keys/sealed';

/** A login as three columns of a row. None holds the password in the clear. */
export interface SealedLogin {
  readonly url: string;
  readonly sealedPassword: string | null;
  readonly passwordVariable: string | null;
}

const OTHER_KEY = "this server's key is not the one that encrypted it";
const RESTORE_KEY = 'Give the server that key, in TAGWARDEN_ENCRYPTION_SECRET or as secret.key in its data folder';

/** Why `hashKey` gave nothing, and what to do. */
export const HASH_KEY_LOCKED = `The key of the HASH mask cannot be decrypted, so the mask gives NULL: ${OTHER_KEY}. ${RESTORE_KEY}. If it is lost, run \`tagwarden reset-key\`, after which every hash differs.`;

/** Whoever names a variable can have its value sent to a host of their choice, so not every variable will do. */
const PASSWORD_VARIABLE = /^(?!TAGWARDEN_ADMIN_PASSWORD$)[A-Z][A-Z0-9_]{0,99}_PASSWORD$/;

export const shownLogin = ({ url, sealedPassword, passwordVariable }: SealedLogin): ShownLogin =>
  compact({ url, hasPassword: sealedPassword !== null, passwordVariable: passwordVariable ?? undefined });

/** Seals and opens the logins of connections and targets, and the keys of masks. Call nothing here inside a transaction. */
export class Secrets extends Records {
  constructor(
    database: Database,
    private readonly env: Environment = process.env,
  ) {
    super(database);
  }

  /**
   * Where a login replaces `old` and says nothing of a password, the old one stays, but only for the same URL.
   * An empty `password` takes it away.
   */
  async seal(input: LoginInput, { kind, old }: { kind?: EngineKind; old?: SealedLogin } = {}): Promise<SealedLogin> {
    const { url, password, kind: given } = addressOf(input);
    const passwordVariable = input.passwordVariable?.trim() || null;
    if (kind && kind !== given)
      throw refusalAt('url', `This is a URL for ${ENGINES[given].name}, not for ${ENGINES[kind].name}.`);
    if (password && passwordVariable)
      throw refusalAt('password', 'Give a password or the name of a variable, not both.');
    // The variable's name is not quoted, as it may be the password, typed in the wrong field.
    if (passwordVariable && !PASSWORD_VARIABLE.test(passwordVariable)) {
      const rule = 'must be in capitals and end in _PASSWORD, as WAREHOUSE_PASSWORD does';
      throw refusalAt('passwordVariable', `The variable's name ${rule}, and cannot be TAGWARDEN_ADMIN_PASSWORD.`);
    }
    if ((password || passwordVariable) && url.startsWith('http:'))
      throw refusalAt('url', 'Trino takes a password only over https.');
    // The URL is authenticated with the password, which therefore opens for no other host or user.
    if (password) return { url, passwordVariable, sealedPassword: this.database.keys.keyring.seal(url, password) };

    const isKept = old && input.password === undefined && !passwordVariable;
    if (!isKept || !(old.sealedPassword ?? old.passwordVariable))
      return { url, passwordVariable, sealedPassword: null };
    if (old.url !== url)
      throw refusalAt('password', 'The URL has changed, so give the password or its variable again.');
    return { url, sealedPassword: old.sealedPassword, passwordVariable: old.passwordVariable };
  }

  /** Whether two logins have the same URL and the same password, or the same variable. Two that have neither share nothing. */
  isSame(a: SealedLogin, b: SealedLogin): boolean {
    const secretOf = ({ url, sealedPassword }: SealedLogin): string | null =>
      sealedPassword && (this.database.keys.keyring.open(url, sealedPassword) ?? sealedPassword);
    if (a.url !== b.url || a.passwordVariable !== b.passwordVariable) return false;
    return a.passwordVariable !== null || (a.sealedPassword !== null && secretOf(a) === secretOf(b));
  }

  async open({ url, sealedPassword, passwordVariable }: SealedLogin): Promise<Login> {
    if (passwordVariable !== null) {
      const password = this.env[passwordVariable];
      if (password) return { url, password };
      throw new Refusal('invalid', `The variable ${quote(passwordVariable)} is not set in the server's environment.`);
    }
    if (sealedPassword === null) return { url };
    const password = this.database.keys.keyring.open(url, sealedPassword);
    if (password !== undefined) return { url, password };
    const advice = `${RESTORE_KEY}. If it is lost, enter the password again.`;
    throw new Refusal('invalid', `The password for ${url} cannot be decrypted: ${OTHER_KEY}. ${advice}`);
  }

  /**
   * The metalake's key for the `HASH` mask: 32 random bytes, made on first use and stored sealed. It gives nothing if
   * this process cannot open the stored key, which only `tagwarden reset-key` replaces.
   */
  async hashKey(metalakeId: number): Promise<Buffer | undefined> {
    const { keyring } = this.database.keys;
    const context = hashKeyContext(metalakeId);
    const { metalake } = this.prisma;
    const read = async (): Promise<string | null | undefined> =>
      (await metalake.findUnique({ where: { id: metalakeId } }))?.sealedHashKey;
    let sealed = await read();
    if (!sealed) {
      // Of several processes that make one at once, the first wins.
      const data = { sealedHashKey: keyring.seal(context, newSecret()) };
      await metalake.updateMany({ where: { id: metalakeId, sealedHashKey: null }, data });
      sealed = await read();
    }
    const key = sealed && keyring.open(context, sealed);
    return key ? Buffer.from(key, 'hex') : undefined;
  }

  get sessionSecret(): string {
    return this.database.keys.keyring.sessionSecret;
  }
}
