import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const TAG = { authTagLength: 16 };

/** All that is stored was sealed under this label, so it can never change. */
const SEALING = 'tagwarden connection password';

const derive = (secret: string, label: string): Buffer => Buffer.from(hkdfSync('sha256', secret, '', label, 32));

function decrypt(key: Buffer, context: string, sealed: string): string | undefined {
  const [nonce, text, tag] = sealed.split('.').map((part) => Buffer.from(part, 'base64url'));
  try {
    const cipher = createDecipheriv(CIPHER, key, nonce!, TAG).setAAD(Buffer.from(context)).setAuthTag(tag!);
    return Buffer.concat([cipher.update(text!), cipher.final()]).toString();
  } catch {
    return undefined;
  }
}

/** A process's encryption keys. The first secret seals, and the others still open what was sealed before it was set. */
export class Keyring {
  // These fields are private at run time too, so that no log of an object can show them.
  readonly #keys: readonly Buffer[];
  readonly #sessionKey: Buffer;

  constructor(secrets: readonly [string, ...string[]]) {
    this.#keys = secrets.map((secret) => derive(secret, SEALING));
    this.#sessionKey = derive(secrets[0], 'tagwarden session');
  }

  /** Stands in for `NEXTAUTH_SECRET`, so that servers have only one secret to share. */
  get sessionSecret(): string {
    return this.#sessionKey.toString('base64url');
  }

  /** `context` is authenticated with the text, which therefore opens in no other place. */
  seal(context: string, text: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.#keys[0]!, nonce, TAG).setAAD(Buffer.from(context));
    const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
    return [nonce, sealed, cipher.getAuthTag()].map((part) => part.toString('base64url')).join('.');
  }

  /** Gives nothing if none of the keys sealed it. */
  open(context: string, sealed: string): string | undefined {
    return this.#keys.map((key) => decrypt(key, context, sealed)).find((text) => text !== undefined);
  }

  isUnderFirstKey(context: string, sealed: string): boolean {
    return decrypt(this.#keys[0]!, context, sealed) !== undefined;
  }
}
