import { createHmac } from 'node:crypto';
import { sameSecret } from '../../auth/hash';
import { Refusal, refusalAt } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { quote } from '../../model/values';

/** Where a listing continues. The cursor holds all of it, so any server can give the next page. */
export interface Position {
  readonly revision: number;
  /** When the first page was asked for. */
  readonly started: number;
  readonly offset: number;
  /** A digest of the whole listing, as its caller saw it. */
  readonly seen?: string;
}

/** A cursor is signed, or anyone could read any past revision. It fits only `listing`: one question by one caller. */
export class Cursors {
  constructor(
    private readonly secret: string,
    private readonly listing: unknown,
  ) {}

  write(position: Position): string {
    return this.signed(Buffer.from(JSON.stringify(position)).toString('base64url'));
  }

  read(cursor: string, now: number): Position {
    const [payload = ''] = cursor.split('.');
    if (!sameSecret(cursor, this.signed(payload))) {
      const message = `${quote(cursor)} is not a cursor of this listing. Pass "next" as it came, as the same user and with the same parameters.`;
      throw refusalAt('cursor', message);
    }
    const position: Position = JSON.parse(Buffer.from(payload, 'base64url').toString());
    if (now - position.started <= LIMITS.cursorSeconds * 1000) return position;
    throw startAgain(`This listing began more than ${LIMITS.cursorSeconds / 60} minutes ago.`);
  }

  private signed(payload: string): string {
    const signature = createHmac('sha256', this.secret).update(JSON.stringify(['cursor', this.listing, payload]));
    return `${payload}.${signature.digest('base64url')}`;
  }
}

export const startAgain = (why: string): Refusal => new Refusal('stale', `${why} Start it again, without a cursor.`);
