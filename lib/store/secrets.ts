import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import {
  addressOf,
  ENGINE_NAMES,
  type EngineKind,
  type Login,
  type LoginInput,
  type ShownLogin,
} from '../model/connections';
import { Refusal } from '../model/faults';
import { compact, type Environment, quote } from '../model/values';
import type { Credentials } from './credentials';

/** A login as three columns of a row. None holds the password in the clear. */
export interface SealedLogin {
  readonly url: string;
  readonly sealedPassword: string | null;
  readonly passwordVariable: string | null;
}

const CIPHER = 'aes-256-gcm';
const TAG = { authTagLength: 16 };

/** Whoever names a variable can have its value sent to a host of their choice, so not every variable will do. */
const PASSWORD_VARIABLE = /^(?!TAGWARDEN_ADMIN_PASSWORD$)[A-Z][A-Z0-9_]{0,99}_PASSWORD$/;

export const shownLogin = ({ url, sealedPassword, passwordVariable }: SealedLogin): ShownLogin =>
  compact({ url, hasPassword: sealedPassword !== null, passwordVariable: passwordVariable ?? undefined });

/** The URL is authenticated with the password, which therefore opens for no other host or user. */
function encrypt(key: Buffer, url: string, password: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, nonce, TAG).setAAD(Buffer.from(url));
  const text = Buffer.concat([cipher.update(password), cipher.final()]);
  return [nonce, text, cipher.getAuthTag()].map((part) => part.toString('base64url')).join('.');
}

function decrypt(key: Buffer, url: string, sealed: string): string | undefined {
  const [nonce, text, tag] = sealed.split('.').map((part) => Buffer.from(part, 'base64url'));
  try {
    const cipher = createDecipheriv(CIPHER, key, nonce!, TAG).setAAD(Buffer.from(url)).setAuthTag(tag!);
    return Buffer.concat([cipher.update(text!), cipher.final()]).toString();
  } catch {
    return undefined;
  }
}

/** Seals and opens the logins of connections and targets. Call neither inside a transaction. */
export class Secrets {
  constructor(
    private readonly credentials: Credentials,
    private readonly env: Environment = process.env,
  ) {}

  /**
   * Where a login replaces `old` and says nothing of a password, the old one stays, but only for the same URL.
   * An empty `password` takes it away.
   */
  async seal(input: LoginInput, { kind, old }: { kind?: EngineKind; old?: SealedLogin } = {}): Promise<SealedLogin> {
    const { url, password, kind: given } = addressOf(input);
    const passwordVariable = input.passwordVariable?.trim() || null;
    const refuse = (field: keyof LoginInput, message: string): Refusal =>
      new Refusal('invalid', [{ message, path: [field] }]);
    if (kind && kind !== given)
      throw refuse('url', `This is a URL for ${ENGINE_NAMES[given]}, not for ${ENGINE_NAMES[kind]}.`);
    if (password && passwordVariable) throw refuse('password', 'Give a password or the name of a variable, not both.');
    // Not quoted: it may be the password, typed in the wrong field.
    if (passwordVariable && !PASSWORD_VARIABLE.test(passwordVariable)) {
      const rule = 'must be in capitals and end in _PASSWORD, as WAREHOUSE_PASSWORD does';
      throw refuse('passwordVariable', `The variable's name ${rule}, and cannot be TAGWARDEN_ADMIN_PASSWORD.`);
    }
    if ((password || passwordVariable) && url.startsWith('http:'))
      throw refuse('url', 'Trino takes a password only over https.');
    if (password) return { url, passwordVariable, sealedPassword: encrypt((await this.keys())[0]!, url, password) };

    const isKept = old && input.password === undefined && !passwordVariable;
    if (!isKept || !(old.sealedPassword ?? old.passwordVariable))
      return { url, passwordVariable, sealedPassword: null };
    if (old.url !== url) throw refuse('password', 'The URL has changed, so give the password or its variable again.');
    return { url, sealedPassword: old.sealedPassword, passwordVariable: old.passwordVariable };
  }

  async open({ url, sealedPassword, passwordVariable }: SealedLogin): Promise<Login> {
    if (passwordVariable !== null) {
      const password = this.env[passwordVariable];
      if (password) return { url, password };
      throw new Refusal('invalid', `The variable ${quote(passwordVariable)} is not set in the server's environment.`);
    }
    if (sealedPassword === null) return { url };
    for (const key of await this.keys()) {
      const password = decrypt(key, url, sealedPassword);
      if (password !== undefined) return { url, password };
    }
    const cause = 'TAGWARDEN_ENCRYPTION_SECRET or NEXTAUTH_SECRET is not what it was when the password was saved';
    throw new Refusal('invalid', `The password for ${url} cannot be decrypted: ${cause}. Enter the password again.`);
  }

  /** The first seals. The others still open what was sealed before it was set. */
  private async keys(): Promise<Buffer[]> {
    await this.credentials.initializeSetting('encryptionSecret', randomBytes(32).toString('base64url'));
    const stored = await this.credentials.setting('encryptionSecret');
    return [this.env.TAGWARDEN_ENCRYPTION_SECRET, this.env.NEXTAUTH_SECRET, stored].flatMap((secret) =>
      secret ? [Buffer.from(hkdfSync('sha256', secret, '', 'tagwarden connection password', 32))] : [],
    );
  }
}
