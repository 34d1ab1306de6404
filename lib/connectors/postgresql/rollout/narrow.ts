/** Where the database itself calls for less access than the simulator gives. */
import { both, either, minus, NOBODY, type UserSet } from '../../../engine';
import { remember } from '../../../model/maps';
import { maskKey } from '../../../model/masks';
import { normalize } from '../../../model/names';
import { Audiences } from '../../../targets/audiences';
import type { Access, Audience, AudienceAccess } from '../../../targets/intended';
import { isHashed, isLimited } from '../../../targets/outcomes';
import { grantsOn, type Installed, type PgRelation, takesRowSecurity } from './installed';
import type { LocatedTable } from './locate';

/** The limits that `other` adds to `own`, if any. Two different masks hide the column. */
function limitsAdded(own: Access, other: Access): Partial<Access> | undefined {
  const isAmbiguous = (name: string): boolean =>
    maskKey(own.masks.get(name) ?? 'NULLIFY') !== maskKey(other.masks.get(name) ?? 'NULLIFY');
  const ambiguous = [...other.masks.keys()].filter((name) => own.masks.has(name) && isAmbiguous(name));
  const hidden = [...new Set([...own.hidden, ...other.hidden, ...ambiguous])];
  const masks = new Map([...own.masks, ...other.masks].filter(([name]) => !hidden.includes(name)));
  const filter =
    own.filter === null || other.filter === null || own.filter === other.filter
      ? (own.filter ?? other.filter)
      : `(${own.filter}) AND (${other.filter})`;
  const isSame = filter === own.filter && hidden.length === own.hidden.length && masks.size === own.masks.size;
  return isSame ? undefined : { filter, masks, hidden };
}

const withoutHash = ({ masks }: Access): Partial<Access> => ({
  masks: new Map(Array.from(masks, ([name, mask]) => [name, mask === 'HASH' ? 'NULLIFY' : mask])),
});

const NO_READ: Partial<Access> = { read: false, filter: null, masks: new Map(), hidden: [] };

/** Each method returns the very list that it was given if it changes nothing. */
export class Narrower {
  private readonly audiences: Audiences;
  private readonly sets = new Map<Audience | string, UserSet>();
  private readonly mapped: ReadonlySet<string>;

  constructor(
    private readonly installed: Installed,
    logins: readonly string[],
  ) {
    this.audiences = new Audiences([...logins]);
    this.mapped = new Set(logins);
  }

  without(outcomes: readonly AudienceAccess[], logins: readonly string[]): readonly AudienceAccess[] {
    return logins.length === 0 ? outcomes : this.close(outcomes, this.audiences.setOf(logins));
  }

  /** A child gives nobody more than its ancestor does. */
  under(outcomes: readonly AudienceAccess[], ancestor: readonly AudienceAccess[]): readonly AudienceAccess[] {
    let narrowed = this.close(outcomes, minus(this.allIn(outcomes), this.allIn(ancestor)));
    for (const other of ancestor) {
      const set = this.setOf(other.audience);
      if (!other.write) narrowed = this.change(narrowed, set, ({ write }) => (write ? { write: false } : undefined));
      if (!other.read) narrowed = this.change(narrowed, set, ({ read }) => (read ? NO_READ : undefined));
    }
    return this.limitedAs(narrowed, ancestor);
  }

  /** Readers also get the filters, masks and hidden columns that they have on a table with some of the same rows. */
  limitedAs(outcomes: readonly AudienceAccess[], others: readonly AudienceAccess[]): readonly AudienceAccess[] {
    const add = (narrowed: readonly AudienceAccess[], other: AudienceAccess): readonly AudienceAccess[] =>
      this.change(narrowed, this.setOf(other.audience), (own) => (own.read ? limitsAdded(own, other) : undefined));
    return others.filter(isLimited).reduce(add, outcomes);
  }

  /** A table or column that takes another's name may be a rebuild of it, so it gets that one's limits too. */
  underTakenNames(
    outcomes: readonly AudienceAccess[],
    { formerHolder, renamed }: LocatedTable,
  ): readonly AudienceAccess[] {
    const narrowed = formerHolder ? this.under(outcomes, formerHolder.outcomes) : outcomes;
    if (renamed.size === 0) return narrowed;
    const ours = new Map(Array.from(renamed, ([{ name }, our]) => [normalize(name), our]));
    const moved = narrowed.map(({ masks, hidden, ...outcome }) => ({
      ...outcome,
      filter: null,
      masks: new Map([...masks].flatMap(([name, mask]) => (ours.has(name) ? [[ours.get(name) ?? name, mask]] : []))),
      hidden: hidden.flatMap((name) => ours.get(name) ?? []),
    }));
    return this.limitedAs(narrowed, moved);
  }

  /** Whoever can put a value into a relation could read the hash of a guess there, so they get NULL. */
  withoutHashesForWriters(
    outcomes: readonly AudienceAccess[],
    relation: PgRelation,
    located: ReadonlyMap<number, LocatedTable>,
  ): readonly AudienceAccess[] {
    if (!outcomes.some(isHashed)) return outcomes;
    const { links, relations } = this.installed;
    const feeding = links.feeding(relation.oid);
    const writers = [
      this.inRole('pg_write_all_data'),
      this.inRole(relation.owner),
      ...feeding
        .filter((oid) => oid !== relation.oid)
        .map((oid) => this.allIn(located.get(oid)?.table.outcomes.filter(({ write }) => write) ?? [])),
      ...[...feeding, ...links.viewsOn(feeding)].flatMap((oid) => {
        const other = relations.get(oid);
        if (!other) return [];
        const isOwnerWriter = takesRowSecurity(other) || feeding.includes(oid);
        return [...(isOwnerWriter ? [other.owner] : []), ...this.handWriters(other)].map((role) => this.inRole(role));
      }),
    ];
    // Most often the only writers are those of the table's own outcomes, and no set of logins need be worked out.
    const isWriter = (outcome: AudienceAccess): boolean => outcome.write && isHashed(outcome);
    const own = outcomes.some(isWriter)
      ? outcomes.map((outcome) => (isWriter(outcome) ? { ...outcome, ...withoutHash(outcome) } : outcome))
      : outcomes;
    return this.change(own, writers.reduce(either), (access) => (isHashed(access) ? withoutHash(access) : undefined));
  }

  private handWriters(relation: PgRelation): string[] {
    return grantsOn(relation)
      .filter(({ privilege }) => privilege === 'INSERT' || privilege === 'UPDATE')
      .map(({ grantee }) => grantee)
      .filter((grantee) => grantee !== relation.owner && !grantee.startsWith(this.installed.prefix));
  }

  private inRole(role: string): UserSet {
    const logins = (): string[] => [...this.installed.membersOf(role)].filter((login) => this.mapped.has(login));
    return remember(this.sets, role, () => this.audiences.setOf(logins()));
  }

  private setOf(audience: Audience): UserSet {
    return remember(this.sets, audience, () => this.audiences.setOf(audience.logins));
  }

  private allIn(outcomes: readonly AudienceAccess[]): UserSet {
    return outcomes.map(({ audience }) => this.setOf(audience)).reduce(either, NOBODY);
  }

  private close(outcomes: readonly AudienceAccess[], logins: UserSet): readonly AudienceAccess[] {
    return this.change(outcomes, logins, () => ({ read: false, write: false }));
  }

  private change(
    outcomes: readonly AudienceAccess[],
    logins: UserSet,
    changeOf: (access: Access) => Partial<Access> | undefined,
  ): readonly AudienceAccess[] {
    if (!logins) return outcomes;
    const next = outcomes.flatMap((outcome) => {
      const all = this.setOf(outcome.audience);
      const inside = both(all, logins);
      const change = inside ? changeOf(outcome) : undefined;
      if (!change) return outcome;
      if (inside === all) return { ...outcome, ...change };
      return [
        { ...outcome, audience: this.audiences.of(minus(all, inside)) },
        { ...outcome, ...change, audience: this.audiences.of(inside) },
      ];
    });
    return next.every((outcome, i) => outcome === outcomes[i])
      ? outcomes
      : next.filter(({ read, write }) => read || write);
  }
}
