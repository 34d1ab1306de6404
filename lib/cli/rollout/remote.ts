import type { WireRollout, WireTarget, WireVerification } from '../../server/rest/routes/targets';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { quote } from '../../model/values';
import { hashOf } from '../../targets/hash';
import { Client, type Query } from '../remote/client';

/** One target on the server. */
export class RemoteTarget {
  constructor(
    readonly name: string,
    /** Known after the first answer, if it was not given. */
    public metalake: string | undefined,
  ) {
    if (/^\.{0,2}$/.test(name)) throw new Refusal('invalid', `A target cannot be named ${quote(name)}.`);
  }

  get(signal?: AbortSignal): Promise<{ target: WireTarget; revision: number }> {
    return this.call('GET', '', 'target', { signal });
  }

  async rollout(
    query: { dryRun?: boolean; remove?: boolean; digest?: string },
    signal?: AbortSignal,
  ): Promise<WireRollout> {
    return (await this.call<{ rollout: WireRollout }>('POST', '/rollout', 'rollout', { query, signal })).rollout;
  }

  async written(
    { revision, at, digest, steps, reports }: WireRollout,
    { dryRun, watching, signal }: { dryRun?: boolean; watching?: boolean; signal?: AbortSignal } = {},
  ): Promise<void> {
    const faults = reports
      .filter(({ isFault }) => isFault)
      .slice(0, LIMITS.keptDrift)
      .map(({ object, message }) => ({ object, message, isFault: true }));
    const body = { revision, at, digest, rules: steps.length, rulesDigest: hashOf(steps), faults, watching };
    await this.call<{ code: 0 }>('PUT', '/written', 'code', { query: { dryRun }, body, signal });
  }

  /** So that the console shows it. The command has said it already, so a server that does not hear is no further error. */
  async failed(message: string): Promise<void> {
    const sent = { body: { message: message.slice(0, 10_000) }, signal: AbortSignal.timeout(2000) };
    await this.call<{ code: 0 }>('PUT', '/failure', 'code', sent).catch(() => {});
  }

  async verify(): Promise<WireVerification> {
    return (await this.call<{ verification: WireVerification }>('POST', '/verify', 'verification')).verification;
  }

  private async call<T>(
    method: string,
    route: string,
    field: keyof T & string,
    { query, body, signal }: { query?: Query; body?: object; signal?: AbortSignal } = {},
  ): Promise<T> {
    const client = new Client(this.metalake, signal);
    this.metalake = await client.metalake();
    const path = `/targets/${encodeURIComponent(this.name)}${route}`;
    return client.call<T>(method, path, [field], query, body && JSON.stringify(body));
  }
}
