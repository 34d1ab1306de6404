/** Users, groups and collections. An import creates them and never deletes one. */
import { ADMINISTRATOR } from '../../changes/administrator';
import { definitionOf, registryFor } from '../../changes/edits';
import type { Change } from '../../model/change';
import type { UserDef } from '../../model/definitions';
import { text } from '../../model/definitions/fields';
import { remember } from '../../model/maps';
import { claimsOf, sourceNamesOf, type HolderDef, idsAmong, type Item } from '../../model/origins';
import type { Sourced } from '../../model/state';
import { formatTime } from '../../model/time';
import { quote } from '../../model/values';
import type { AttributeMention, Described, Inventory, Mention, SourceUser } from '../inventory';
import { AttributeResolver, changesInWords, endInWords, requireWithinLimits } from './attributes';
import { reconciled, updateOf } from './reconcile';
import type { SyncReport } from './report';
import { isFromCompleteSource, type SyncContext } from './context';
import { caseVariantsAmong } from './spellings';
import { DesiredState } from './desired-state';

const KINDS = ['user', 'group', 'collection'] as const;
type Kind = (typeof KINDS)[number];

const PEOPLE = { users: 'user', groups: 'group', roles: 'role' } as const;

const isTakenBack = ({ list }: Item, usually: boolean): boolean => usually && list !== 'ids';

export class EntityChanges {
  private readonly requested = {
    user: new Map<string, DesiredState>(),
    group: new Map<string, DesiredState>(),
    collection: new Map<string, DesiredState>(),
  };
  /** The users whom a source lists. One that makes nobody does not say who exists. */
  private readonly listed = new Set<string>();
  private readonly disabled = new Set<string>();
  /** The users whose access is to end sooner than it does, and when. */
  private readonly ends = new Map<string, number>();
  private readonly attributes: AttributeResolver;

  constructor(
    private readonly run: SyncContext,
    private readonly runForCollections: SyncContext,
  ) {
    this.attributes = new AttributeResolver(run.state, run.report);
  }

  /** What a source defines comes before what it mentions, so that its own spelling is the one that is kept. */
  read(inventory: Inventory, source: string): void {
    const { names, report } = this.run;
    const caseVariants = caseVariantsAmong(inventory.isExact ? inventory.users.keys() : []);
    for (const tag of inventory.tags.values())
      names.tag(tag, tag.comment?.trim() ? report.checked(text, tag.comment, 'description', tag.place) : undefined);
    for (const role of inventory.roles.values()) names.person('role', role);
    const nameOf = (kind: 'user' | 'group', mention: Mention): string | undefined =>
      inventory.makesNobody
        ? names.knownPerson(kind, mention)
        : names.person(kind, mention, kind === 'user' && caseVariants.has(mention.name));
    const users = Array.from(inventory.users.values(), (user) => [user, nameOf('user', user)] as const);
    const groups = Array.from(inventory.groups.values(), (group) => [group, nameOf('group', group)] as const);

    const desiredOf = (kind: Kind, name: string, entry: Described): DesiredState => {
      const desired = remember(this.requested[kind], name, () => new DesiredState());
      desired.describe(report, entry, source);
      return desired;
    };
    const link = (desired: DesiredState, list: keyof typeof PEOPLE, mentions: readonly Mention[]): void => {
      for (const mention of mentions)
        desired.add(linkTo(list, names.person(PEOPLE[list], mention)), source, mention.place);
    };
    const give = (desired: DesiredState, mentions: readonly AttributeMention[]): void => {
      for (const mention of mentions) desired.add(this.attributes.item(mention), source, mention.place);
    };
    for (const [user, name] of users) {
      if (name === undefined) continue;
      const desired = desiredOf('user', name, user);
      link(desired, 'roles', user.roles);
      give(desired, user.attributes);
      if (!inventory.makesNobody) this.listed.add(name);
      if (!inventory.makesNobody && !this.run.state.users.byName.has(name))
        desired.add({ list: 'ids', ref: name }, source, user.place);
      this.readEnabled(name, user);
      this.readEnd(name, user);
    }
    for (const [group, name] of groups) {
      if (name === undefined) continue;
      const desired = desiredOf('group', name, group);
      link(desired, 'roles', group.roles);
      link(desired, 'groups', group.groups);
      give(desired, group.attributes);
      if (!this.run.state.groups.byName.get(name)?.synced) link(desired, 'users', group.users);
      else {
        const why = `the users of ${quote(name)} follow single sign-on`;
        for (const user of group.users) report.skip(user.place, `The member ${quote(user.name)} is left out: ${why}.`);
      }
    }
    for (const collection of inventory.collections.values()) {
      const name = names.collection(collection, inventory);
      if (name === undefined) continue;
      const desired = desiredOf('collection', name, collection);
      for (const owner of collection.owners) desired.add(names.owner(owner), source, owner.place);
      for (const outer of collection.in)
        desired.add(linkTo('in', names.collection(outer, inventory)), source, outer.place);
    }
  }

  /** An import disables a user, and never enables one: a person may have had a reason that the source does not know. */
  private readEnabled(name: string, { enabled, place }: SourceUser): void {
    const { state, report } = this.run;
    if (enabled === true && state.users.byName.get(name)?.enabled === false)
      report.warn(place, `The user ${quote(name)} stays disabled: no import enables a user.`);
    else if (enabled === false && name === ADMINISTRATOR)
      report.skip(place, `The user ${quote(name)} is not disabled: that is the server's administrator.`);
    else if (enabled === false) this.disabled.add(name);
  }

  /** Likewise it gives an end or an earlier one, and never a later one, so that an old file cannot let a leaver back in. */
  private readEnd(name: string, { validUntil, place }: SourceUser): void {
    if (validUntil === undefined) return;
    const { state, report } = this.run;
    const own = state.users.byName.get(name)?.validUntil ?? Infinity;
    if (name === ADMINISTRATOR)
      report.skip(place, `The user ${quote(name)} gets no end date: that is the server's administrator.`);
    else if (validUntil > own) {
      const why = `no import extends access. To end it ${endInWords(validUntil)}, edit the user`;
      report.warn(place, `The access of ${quote(name)} still ends ${endInWords(own)}: ${why}.`);
    } else this.ends.set(name, Math.min(validUntil, this.ends.get(name) ?? Infinity));
  }

  private settingsOf(name: string): Pick<UserDef, 'enabled' | 'validUntil'> {
    const end = this.ends.get(name);
    return {
      ...(this.disabled.has(name) && { enabled: false }),
      ...(end !== undefined && { validUntil: formatTime(end) }),
    };
  }

  /** A source's id on a user says that it created them. As they are never deleted, they are listed until they are disabled. */
  warnOfLeavers(): void {
    const { state, report, completeSources, at } = this.run;
    for (const { name, enabled, validUntil = Infinity, origins } of state.users.byName.values()) {
      if (!enabled || validUntil <= at || !origins || this.listed.has(name)) continue;
      const claims = claimsOf(origins);
      const source = idsAmong(claims)
        .flatMap((id) => sourceNamesOf(id, claims))
        .find((sourceName) => completeSources.has(sourceName));
      if (source === undefined) continue;
      const advice = 'They keep their access until someone disables or deletes them.';
      report.warn(source, `The user ${quote(name)} has gone from the source that made them. ${advice}`);
    }
  }

  *changes(report: SyncReport): Generator<Change> {
    for (const kind of KINDS) {
      const run = { ...(kind === 'collection' ? this.runForCollections : this.run), report };
      const { byName } = registryFor(run.state, kind);
      const requested = this.requested[kind];
      for (const [name, entity] of byName)
        if (
          !requested.has(name) &&
          (isFromCompleteSource(run, entity as Sourced) || run.withdrawals.reaches(kind, name, entity as Sourced))
        )
          requested.set(name, new DesiredState());
      for (const [name, desired] of requested) {
        const old = definitionOf(run.state, kind, byName.get(name)) as HolderDef | undefined;
        const frame = { ...old, ...(kind === 'user' && this.settingsOf(name)) };
        const next = reconciled(run, { kind, name, old, frame, desired, isTakenBack });
        requireWithinLimits(kind, name, next);
        const update = updateOf(old ?? {}, next, !old);
        const words = update && changesInWords(old ?? {}, next);
        if (words) report.changed(`${kind} ${quote(name)}`, words);
        if (update) yield { op: `${kind}.update`, name, ...update } as Change;
      }
    }
  }
}

export const linkTo = (list: Item['list'], ref: string | undefined): Item | undefined =>
  ref === undefined ? undefined : { list, ref };
