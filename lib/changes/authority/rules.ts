import type { Need } from '../../model/faults';
import { type Id, nameOf, type Policy, type Securable, type State, SYSTEM_ALL } from '../../model/state';
import { quote } from '../../model/values';
import { Demands, metalakeOf, nearestIn, type Where } from './demand';

/** The rows of the first check that several kinds of write share. Names and rights are those of `before`. */
export class Privileges extends Demands {
  readonly metalake: Where;

  constructor(
    readonly before: State,
    private readonly after = before,
    /** The objects that the write creates. Rights on them are those on the nearest ancestor that existed. */
    private readonly created?: ReadonlySet<string>,
  ) {
    super();
    this.metalake = metalakeOf(before);
  }

  object(fullName: string | undefined): Where {
    return nearestIn(this.before, fullName, this.created);
  }

  onMetalake(privilege: Need['privilege'], toDo: string, or: readonly Need['privilege'][] = []): void {
    const others = or.map((other) => ({ privilege: other, on: this.metalake }));
    this.add(privilege, this.metalake, toDo, others.length > 0 ? others : undefined);
  }

  applyTag(id: Id, toDo: string): void {
    if (id === SYSTEM_ALL.id) return;
    const name = this.before.tags.byId.get(id)?.name;
    this.add('APPLY_TAG', name === undefined ? this.metalake : { type: 'TAG', name }, toDo);
  }

  tagName(id: Id): string {
    return quote(nameOf(this.before.tags.byId.has(id) ? this.before.tags : this.after.tags, id));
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

  /** Either version of a policy will do: it is called for both. */
  changingPolicy(policy: Policy, toDo = `change the policy ${quote(policy.name)}`): void {
    const name = this.before.policies.byId.get(policy.id)?.name;
    const on: Where = name === undefined ? this.metalake : { type: 'POLICY', name };
    this.add('APPLY_POLICY', on, toDo, [{ privilege: 'CREATE_POLICY', on: this.metalake }]);
    this.overScope(policy, toDo);
  }

  overScope(policy: Policy, toDo: string): void {
    if (policy.type !== 'custom') this.add('MANAGE_GRANTS', this.object(policy.scope), toDo);
  }

  changingCollection(name: string): void {
    const owning: Need = { privilege: 'OWNER', on: { type: 'COLLECTION', name } };
    this.add('EDIT_METADATA', this.metalake, `change the collection ${quote(name)}`, [owning]);
  }
}
