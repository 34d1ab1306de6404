import type { Rights } from '../changes';
import type { Change } from '../model/change';
import type { Dropped } from '../model/dropped';
import { isRefusal, Refusal } from '../model/faults';
import { byText, normalize } from '../model/names';
import { notFound } from '../model/nearest';
import { loadSqlParser } from '../model/sql';
import type { State, User } from '../model/state';
import { notAMember, requireAdministrator, rightsIn, userOf, type Actor } from './actor';
import { Activity } from './activity';
import { Attempts } from './attempts';
import { applied, approvalWanted, checkName, commit, prepare } from './commit';
import { Connections } from './connections';
import { Credentials } from './credentials';
import { preferIndexes, Records, type Snapshot, type Transaction } from './database';
import { Drafts } from './drafts';
import { readDropped } from './dropped';
import { Expressions } from './expressions';
import type { OwnFields } from './from-rows';
import { headOf } from './heads';
import { RevisionFigures } from './figures';
import { History } from './history';
import { Identities } from './identities';
import { Imports } from './imports';
import { ownFieldsOf } from './load';
import { beginning, requireRevision, type Provenance } from './log';
import { Proposals } from './proposals';
import { Inviters } from './inviters';
import { PasswordLinks } from './password-links';
import { Secrets } from './secrets';
import { SecurityLog } from './security-log';
import { textsOf } from './replica';
import { requireReady } from './readiness';
import { Sessions } from './sessions';
import { catchUp, remember, snapshotAt, type Head } from './snapshots';
import { Targets } from './targets';
import { Patterns } from './tag-patterns';
import { Tokens } from './tokens';

export type MetalakeSummary = Head & OwnFields;

export interface Preview {
  readonly before: State;
  readonly after: State;
  /** The revision of `before`. */
  readonly revision: number;
  /** The actor's rights in `before`. */
  readonly rights: Rights;
  /** Why the write could only be proposed. */
  readonly refusal?: Refusal;
}

export interface Rehearsal extends Preview {
  readonly changes: readonly Change[];
}

/** A list, or a way to work one out from the state that it will be applied to. */
export type Changes = readonly Change[] | ((before: Snapshot) => readonly Change[] | Promise<readonly Change[]>);

const listOf = async (changes: Changes, before: Snapshot): Promise<readonly Change[]> =>
  typeof changes === 'function' ? changes(before) : changes;

const missing = (name: string, known: readonly string[] = []): Refusal =>
  new Refusal('missing', notFound('metalake', name, known));

/** Every call asks the database for the current revision, so that no answer is older than an acknowledged write. */
export class Store extends Records {
  readonly securityLog = new SecurityLog(this.database);
  readonly attempts = new Attempts(this.database);
  readonly connections = new Connections(this.database, this.securityLog);
  readonly credentials = new Credentials(this.database);
  readonly drafts = new Drafts(this.database);
  readonly expressions = new Expressions(this.database);
  readonly history = new History(this.database);
  readonly figures = new RevisionFigures(this.database);
  readonly proposals = new Proposals(this.database);
  readonly identities = new Identities(this.database);
  readonly imports = new Imports(this.database);
  readonly inviters = new Inviters(this.database);
  readonly passwordLinks = new PasswordLinks(this.database);
  readonly patterns = new Patterns(this.database);
  readonly secrets = new Secrets(this.database);
  readonly sessions = new Sessions(this.database);
  readonly targets = new Targets(this.database, this.securityLog);
  readonly tokens = new Tokens(this.database);
  private watcher?: Activity;

  get activity(): Activity {
    return (this.watcher ??= new Activity(this.database));
  }

  isUp(): Promise<boolean> {
    return this.database.isUp();
  }

  requireReady(): Promise<void> {
    return requireReady(this.database);
  }

  /** All the metalakes, by name. Does no authorization. */
  async listMetalakes(): Promise<MetalakeSummary[]> {
    const known = [...this.database.snapshots.values()];
    const rows = await this.prisma.metalake.findMany();
    const revisions = new Map(rows.map(({ id, revision }) => [id, revision]));
    // Forget what another process has deleted, or a restored backup has taken back.
    for (const { metalakeId, revision } of known) {
      if ((revisions.get(metalakeId) ?? 0) < revision) this.database.snapshots.delete(metalakeId);
    }
    return rows
      .map((row) => ({ id: row.id, revision: row.revision, ...ownFieldsOf(row) }))
      .sort((a, b) => byText(a.name, b.name));
  }

  /** Does no authorization. Do not call it inside a write's transaction: the embedded database has one connection. */
  listDropped(metalakeId: number): Promise<Dropped[]> {
    return readDropped(this.prisma, metalakeId);
  }

  /** Does no authorization. Use `open` on a caller's behalf. */
  async current(name: string): Promise<Snapshot> {
    const snapshot = await snapshotAt(this.database, await this.find(name));
    if (!snapshot) throw missing(name);
    return snapshot;
  }

  /** Refuses anyone but the administrator and the metalake's enabled users, without telling them whether it exists. */
  async open(actor: Actor, name: string): Promise<Snapshot & { readonly user: User | undefined }> {
    const snapshot = await this.current(name).catch((error: unknown) => {
      const isSecret = !actor.isAdministrator && isRefusal(error) && error.kind === 'missing';
      throw isSecret ? notAMember(name) : error;
    });
    return { ...snapshot, user: admit(actor, name, snapshot) };
  }

  /** The one write path. A write that changes nothing gives the current revision. `close` runs in its transaction. */
  async write(
    actor: Actor,
    name: string,
    changes: Changes,
    provenance: Provenance,
    close?: (tx: Transaction, revision: number) => Promise<void>,
  ): Promise<Snapshot> {
    const { database } = this;
    return this.securityLog.watch(provenance.approver ?? actor, name, provenance.route, async () => {
      const { metalakeId } = await this.open(actor, name);
      await loadSqlParser();
      return database.inTurn(`write ${metalakeId}`, async () => {
        let isNew = false;
        const committing = database.transaction(async (tx) => {
          const [head] = await tx.$queryRaw<
            Head[]
          >`SELECT id, revision FROM metalakes WHERE id = ${metalakeId} FOR UPDATE`;
          const before = head && (await catchUp(database, tx, head));
          if (!before) throw missing(name);
          admit(actor, name, before);
          requireRevision(provenance.atRevision, before.revision);
          const write = await prepare(actor, before, await listOf(changes, before), provenance.approver);
          if (write.after.name !== before.state.name) await checkName(tx, write.after.name);
          // If the replica fails, it replays the write from the log later.
          const copied = database.replica?.prepare(head, textsOf(write.changes)).catch(() => {});
          const committed = await commit(tx, write, provenance);
          await close?.(tx, committed.revision);
          await copied;
          isNew = committed !== before;
          return committed;
        });
        const snapshot = await committing.catch((error: unknown) => {
          void database.replica?.settle(metalakeId, false);
          throw error;
        });
        void database.replica?.settle(metalakeId, isNew);
        remember(database, snapshot);
        return snapshot;
      });
    });
  }

  /** What `write` would do. Throws its refusal, unless the write could be proposed. */
  async preview(actor: Actor, name: string, asked: Changes, atRevision?: number): Promise<Rehearsal> {
    const before = await this.open(actor, name);
    requireRevision(atRevision, before.revision);
    await loadSqlParser();
    const changes = await listOf(asked, before);
    const write = applied(actor, before, changes);
    const { after } = write;
    const refusal = await approvalWanted(write);
    if (after.name !== before.state.name) await checkName(this.prisma, after.name);
    const { state, revision } = before;
    return { before: state, after, revision, rights: rightsIn(actor, before), refusal, changes };
  }

  /** What `createMetalake` would do. Whoever creates a metalake owns it, and so sees all of it. */
  async previewMetalake(actor: Actor, changes: readonly Change[]): Promise<Preview> {
    requireAdministrator(actor, 'create a metalake');
    await loadSqlParser();
    const { before, after } = await prepare(actor, beginning(0), changes);
    await checkName(this.prisma, after.name);
    return { before: before.state, after, revision: 0, rights: rightsIn(actor, { ...before, state: after }) };
  }

  /** Makes revision 1 from `changes`, with the administrator as an `OWNER`. `name` wins over a bundle's own. */
  async createMetalake(
    actor: Actor,
    name: string,
    changes: readonly Change[] = [],
    provenance: Provenance = { route: 'console' },
  ): Promise<Snapshot> {
    await this.securityLog.watch(actor, name, provenance.route, () => requireAdministrator(actor, 'create a metalake'));
    await loadSqlParser();
    const write = await prepare(actor, beginning(0), [...changes, { op: 'metalake.update', value: { name } }]);
    const snapshot = await this.database.transaction(async (tx) => {
      await checkName(tx, write.after.name);
      const { id } = await tx.metalake.create({ data: { name: write.after.name, revision: 0, nextId: 0 } });
      return commit(tx, { ...write, before: beginning(id) }, provenance);
    });
    remember(this.database, snapshot);
    return snapshot;
  }

  /** Deletes the metalake with its log and its users' passwords. Refused as stale if it is no longer at `revision`. */
  async deleteMetalake(actor: Actor, name: string, revision?: number): Promise<void> {
    const toDo = 'delete a metalake';
    await this.securityLog.watch(actor, name, toDo, () => requireAdministrator(actor, toDo));
    const { id } = await this.find(name);
    await this.database.transaction(async (tx) => {
      await preferIndexes(tx);
      const { count } = await tx.metalake.deleteMany({ where: { id, revision } });
      if (count === 0 && revision !== undefined)
        throw new Refusal('stale', `The metalake has changed since revision ${revision}. Try again.`);
    });
    this.database.snapshots.delete(id);
    this.database.events.emit('head', id, 0);
  }

  private async find(name: string): Promise<Head> {
    const head = await headOf(this.database, normalize(name));
    if (head) return head;
    const known = (await this.listMetalakes()).map(({ name }) => name);
    throw missing(name, known);
  }
}

function admit(actor: Actor, name: string, snapshot: Snapshot): User | undefined {
  const user = userOf(actor, snapshot);
  if (!user && !actor.isAdministrator && actor.syncs?.metalakeId !== snapshot.metalakeId) throw notAMember(name);
  return user;
}
