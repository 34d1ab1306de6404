import type { Need } from '../../model/faults';
import { type Id, nameOf, type Policy, type Securable, type State, SYSTEM_ALL } from '../../model/state';
import { quote } from '../../model/values';
import type { ObjectDiff } from './object-diff';
import { Demands, metalakeOf, nearestIn, type Where } from './demand';

/** The rows of the first check that several kinds of write share. Rights are those of `before`. */
export class Privileges extends Demands {
  readonly metalake: Where;

  /** The names that the write gives to new objects or takes from renamed ones. */
  private readonly newNames: ReadonlySet<string>;

  constructor(
    readonly before: State,
    private readonly write?: ObjectDiff,
  ) {
    super();
    this.metalake = metalakeOf(before);
    const created = write?.differing.flatMap(({ old, now }) => (now && !old ? now.fullName : [])) ?? [];
    this.newNames = new Set([...created, ...(write?.moves.map(({ old }) => old.fullName) ?? [])]);
  }

  /**
   * Where rights are checked for the object that has this name after the write. For a new object, this is its nearest
   * existing ancestor.
   */
  object(fullName: string | undefined): Where {
    const oldName = fullName && this.write?.oldName(fullName);
    return oldName && oldName !== fullName
      ? nearestIn(this.before, oldName)
      : nearestIn(this.before, fullName, this.newNames);
  }

  /** Any one of `or` in the same place is enough instead. */
  anyOf(privilege: Need['privilege'], on: Where, toDo: string, or: readonly Need['privilege'][]): void {
    const others = or.filter((other) => other !== privilege).map((other) => ({ privilege: other, on }));
    this.add(privilege, on, toDo, others.length > 0 ? others : undefined);
  }

  onMetalake(privilege: Need['privilege'], toDo: string, or: readonly Need['privilege'][] = []): void {
    this.anyOf(privilege, this.metalake, toDo, or);
  }

  applyTag(id: Id, toDo: string): void {
    if (id === SYSTEM_ALL.id) return;
    const name = this.before.tags.byId.get(id)?.name;
    this.add('APPLY_TAG', name === undefined ? this.metalake : { type: 'TAG', name }, toDo);
  }

  tagName(id: Id): string {
    return quote(
      nameOf(this.before.tags.byId.has(id) ? this.before.tags : (this.write?.after ?? this.before).tags, id),
    );
  }

  tagging(tag: Id, on: Where): void {
    const toDo = `assign or remove the tag ${this.tagName(tag)}`;
    this.applyTag(tag, toDo);
    this.add('EDIT_TAGS', on, toDo);
  }

  granting(on: Securable): void {
    const where = 'fullName' in on ? this.object(on.fullName) : this.metalake;
    this.add('MANAGE_GRANTS', where, 'grant or revoke a privilege');
  }

  givingRoles(): void {
    this.onMetalake('MANAGE_GRANTS', 'give or take a role');
  }

  /** Demands authority over the scope that the policy had, or that a new policy has. */
  changingPolicy(policy: Policy, toDo = `change the policy ${quote(policy.name)}`): void {
    const stored = this.before.policies.byId.get(policy.id);
    const on: Where = stored ? { type: 'POLICY', name: stored.name } : this.metalake;
    this.add('APPLY_POLICY', on, toDo, [{ privilege: 'CREATE_POLICY', on: this.metalake }]);
    if (!stored) this.overScope(policy, toDo);
    else if (stored.type !== 'custom') this.add('MANAGE_GRANTS', nearestIn(this.before, stored.scope), toDo);
  }

  overScope(policy: Policy, toDo: string): void {
    if (policy.type !== 'custom') this.add('MANAGE_GRANTS', this.object(policy.scope), toDo);
  }

  changingCollection(name: string): void {
    const owning: Need = { privilege: 'OWNER', on: { type: 'COLLECTION', name } };
    this.add('EDIT_METADATA', this.metalake, `change the collection ${quote(name)}`, [owning]);
  }
}
