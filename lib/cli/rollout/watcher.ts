/** Keeps Trino's rules as the server says, and closes access when it can no longer be sure of that. */
import { setTimeout } from 'node:timers/promises';
import type { WireRollout } from '../../server/rest/routes/targets';
import { formatTime } from '../../model/time';
import { counted } from '../../model/values';
import { requireRollOut } from './options';
import type { RemoteTarget } from './remote';
import { READ_WITHIN_MS, type RulesFile, type Trust, trustAt } from './rules-file';

const POLL_MS = 1000;
/** The server says when Trino has changed. The rules are fetched this often too, in case it has missed something. */
const REFRESH_MS = 5 * 60_000;
const HEARTBEAT_MS = 60_000;
/** For a question that takes the server no work. */
const PATIENCE_MS = 10_000;
const REPEAT_MS = 10_000;
/** How long a revocation may wait for rules that cannot be made, before all access is closed in its place. */
const REVOCATION_MS = 3000;

export type WatchEvent =
  | { readonly event: 'written'; readonly rollout: WireRollout }
  | { readonly event: 'note'; readonly message: string }
  | { readonly event: 'failed'; readonly message: string; readonly closesAt?: string }
  | { readonly event: 'closed'; readonly message: string };

export class Watcher {
  /** Those in the file. */
  private rules: WireRollout | undefined;
  private trust: Trust = { confirmedAt: 0 };
  private isClosed = false;
  private fetchedAt = 0;
  /** Why the rules could not be compared with Trino's columns, until they have been. */
  private warning: string | undefined;
  /** The fetch under way of rules for the same access, which a revision never waits for. */
  private refreshing: Promise<WireRollout | undefined> | undefined;
  /** The last such fetch gave the rules that were there already. */
  private wasInVain = false;
  private revokingSince: number | undefined;
  /** For Trino to read the provisional rules. */
  private waitingSince: number | undefined;
  private told: { readonly at: number; readonly revision: number } | undefined;
  private complainedAt: number | undefined;

  constructor(
    private readonly target: RemoteTarget,
    private readonly file: RulesFile,
    private readonly maxAgeSeconds: number,
    private readonly tell: (event: WatchEvent) => void,
  ) {}

  async run(): Promise<never> {
    for (;;) {
      await this.round();
      const left = this.closesAt - Date.now();
      // Working out rules is heavy for the server, so a failure slows it down.
      const pause = this.complainedAt === undefined ? POLL_MS : 2 * POLL_MS;
      await setTimeout(left > 0 ? Math.min(left, pause) : pause);
    }
  }

  async round(): Promise<void> {
    if (this.trust.confirmedAt === 0) this.trust = await this.file.trust();
    try {
      await this.follow();
      this.complainedAt = undefined;
    } catch (error) {
      const isNews = this.complain(error);
      const { changesAt = Infinity } = this.trust;
      if (Date.now() >= changesAt)
        await this.close(`a policy or a user's access started or ran out at ${formatTime(changesAt)}`);
      else if (Date.now() - (this.revokingSince ?? Infinity) >= REVOCATION_MS)
        await this.close('access was taken away, and the rules for that cannot be written');
      else if (Date.now() >= this.closesAt)
        await this.close(`the rules have not been confirmed for ${counted(this.maxAgeSeconds, 'second')}`);
      if (isNews) await this.target.failed(`${(error as Error).message}${this.isClosed ? ' Access is closed.' : ''}`);
      // The next word to the server clears that failure.
      this.told &&= { ...this.told, at: 0 };
    }
  }

  private get closesAt(): number {
    return Math.min(this.trust.confirmedAt + this.maxAgeSeconds * 1000, this.trust.changesAt ?? Infinity);
  }

  /** A server that hangs must not keep access open for long past its time. */
  private deadline(most: number): AbortSignal {
    const left = Math.max(this.closesAt - Date.now(), Math.min(PATIENCE_MS, this.maxAgeSeconds * 1000));
    return AbortSignal.timeout(this.isClosed ? most : Math.min(left, most));
  }

  private async follow(): Promise<void> {
    const now = Date.now();
    const { target, revision } = await this.target.get(this.deadline(PATIENCE_MS));
    requireRollOut(target);
    if (this.told && !target.rolledOut) return this.close('it was removed. The next rollout opens it again');

    this.revokingSince = target.revoking ? (this.revokingSince ?? now) : undefined;
    const isBehind = target.standing === 'pending' || target.standing === 'overdue';
    const rules =
      this.rules?.digest === target.digest ? ((await this.refreshed(isBehind)) ?? this.rules) : await this.fetch();
    const isDue =
      revision !== this.told?.revision || now - this.told.at > Math.min(HEARTBEAT_MS, this.maxAgeSeconds * 200);
    if (rules === this.rules && !isDue) {
      this.trust = trustAt(now, target.nextChange);
      return;
    }

    const latest = { ...rules, revision: Math.max(revision, rules.revision) };
    this.rules = undefined;
    const { changed, notes } = await this.file.install(latest);
    for (const message of notes) this.tell({ event: 'note', message });
    if (changed || (!this.told && !rules.isProvisional)) this.tell({ event: 'written', rollout: latest });
    this.revokingSince = undefined;
    this.waitingSince = rules.isProvisional ? (this.waitingSince ?? now) : undefined;
    if (now - (this.waitingSince ?? now) > READ_WITHIN_MS) throw this.file.unread();
    if (rules.isProvisional) return;
    [this.rules, this.isClosed, this.trust] = [rules, false, trustAt(now, target.nextChange)];
    await this.file.keep(this.trust);
    await this.target.written(latest, { watching: true, signal: this.deadline(PATIENCE_MS) });
    if (this.warning) await this.target.failed(this.warning);
    this.told = { at: now, revision };
  }

  private async fetch(): Promise<WireRollout> {
    [this.fetchedAt, this.refreshing] = [Date.now(), undefined];
    const rules = await this.target.rollout({ dryRun: true }, this.deadline(REFRESH_MS));
    this.warning = undefined;
    return rules;
  }

  /**
   * New rules for the same access, if some are due and come within a round. Those in the file still give no more than
   * the simulator does, so a Trino that is down for a while closes nothing.
   */
  private async refreshed(isBehind: boolean): Promise<WireRollout | undefined> {
    this.wasInVain &&= isBehind;
    const pause = this.warning || this.wasInVain ? REPEAT_MS : isBehind ? 0 : REFRESH_MS;
    if (!this.refreshing && Date.now() - this.fetchedAt < pause) return undefined;
    this.refreshing ??= this.fetch().catch(({ message }: Error) => {
      this.warning = `The rules cannot be compared with Trino's tables. ${message}`;
      this.tell({ event: 'failed', message: this.warning });
      return undefined;
    });
    const rules = await Promise.race([this.refreshing, setTimeout(POLL_MS, 'late' as const, { ref: false })]);
    if (rules === 'late') return undefined;
    [this.refreshing, this.wasInVain] = [undefined, rules?.rulesFile === this.rules?.rulesFile];
    return rules;
  }

  private async close(reason: string): Promise<void> {
    if (this.isClosed) return;
    try {
      const { notes } = await this.file.close();
      [this.rules, this.isClosed] = [undefined, true];
      this.tell({ event: 'closed', message: `ACCESS IS CLOSED in ${this.file.path}, as ${reason}.` });
      for (const message of notes) this.tell({ event: 'note', message });
    } catch (error) {
      this.tell({ event: 'failed', message: `ACCESS CANNOT BE CLOSED. ${(error as Error).message}` });
    }
  }

  /** At once, and then every few seconds. Tells whether it did. */
  private complain(error: unknown): boolean {
    const at = Date.now();
    if (at - (this.complainedAt ?? -Infinity) < REPEAT_MS) return false;
    this.complainedAt = at;
    const closesAt = this.isClosed ? undefined : formatTime(Math.max(this.closesAt, at));
    this.tell({ event: 'failed', message: (error as Error).message, closesAt });
    return true;
  }
}
