import {
  type Principals,
  engineOf,
  fits,
  Evaluator,
  minus,
  NO_SUBJECTS,
  NOBODY,
  type ResolvedSubjects,
  subjectsOfOwners,
  type ResourceContext,
  type UserList,
  type UserSet,
} from '../../engine';
import type { Need } from '../../model/faults';
import { remember } from '../../model/maps';
import type { Id, State, User } from '../../model/state';
import { cachedSearch } from '../../model/tree';
import { type Action, ACTIONS, isLeafType, isOneOf, OWNER, type Privilege } from '../../model/vocabulary';
import { type Demand, metalakeOf, nearestIn } from './demand';

/** Who is asking, as a state knows them. */
export interface Caller {
  /** Undefined for someone who is not a user of this metalake. */
  readonly userId: Id | undefined;
  /** If this is absent, every held role is active. */
  readonly activeRoles?: readonly string[];
  /** The user who invited the caller, and so may hold their credentials. The caller has no right that this user lacks. */
  readonly inviterId?: Id;
}

type Wanted = Omit<Demand, 'toDo'>;

/** Finds the principals who have a privilege. A disabled user has none, and an `OWNER` of the metalake has all. */
class Holders {
  readonly owners: UserSet;
  private readonly evaluator: Evaluator;
  private readonly allowed = new Map<Action, Map<ResourceContext, UserSet>>();

  constructor(
    private readonly state: State,
    private readonly principals: Principals,
    at: number,
  ) {
    this.evaluator = new Evaluator(principals, at);
    this.owners = this.evaluator.administrators(engineOf(state).root);
  }

  of(need: Need): UserSet {
    return this.owners | (this.evaluator.enabled & this.given(need));
  }

  meeting(demand: Wanted): UserSet {
    return (demand.or ?? []).reduce((users, need) => users | this.of(need), this.of(demand));
  }

  meetingAll(demands: readonly Wanted[]): UserSet {
    return demands.reduce((users, demand) => users & this.meeting(demand), this.evaluator.enabled);
  }

  private given({ privilege, on }: Need): UserSet {
    const { state, principals } = this;
    if (privilege === OWNER) {
      const owners = on.type === 'COLLECTION' ? (state.collections.byName.get(on.name)?.owners ?? []) : [];
      return principals.members(subjectsOfOwners(owners), 'active');
    }
    if (on.type === 'METALAKE' || on.type === 'COLLECTION') return this.granted(privilege);
    if (on.type === 'TAG') return this.granted(privilege, state.tags.byName.get(on.name)?.id);
    if (on.type === 'POLICY') return this.granted(privilege, state.policies.byName.get(on.name)?.id);

    const context = engineOf(state).locate(on.name)?.context;
    if (!context) return this.given({ privilege, on: nearestIn(state, on.name) });
    if (privilege === 'USE_CATALOG' || privilege === 'USE_SCHEMA') return this.evaluator.traversers(context, privilege);
    if (!isOneOf(ACTIONS, privilege) || !fits(privilege, context)) return NOBODY;
    const byContext = remember(this.allowed, privilege, () => new Map<ResourceContext, UserSet>());
    return remember(byContext, context, () => this.evaluator.access(context, privilege).allowed);
  }

  /** The users with a privilege through grants on the metalake, or on one tag or policy. A deny on either beats an allow on either. */
  private granted(privilege: Privilege, entity?: Id): UserSet {
    const onMetalake = engineOf(this.state).root.granted(privilege);
    const onEntity = (effect: 'allow' | 'deny'): ResolvedSubjects => ({
      ...NO_SUBJECTS,
      roles: (entity === undefined ? [] : [...this.state.roles.byId.values()])
        .filter(({ grants }) =>
          grants.some((grant) => 'id' in grant.on && grant.on.id === entity && grant[effect].includes(privilege)),
        )
        .map(({ id }) => id),
    });
    const members = (effect: 'allow' | 'deny'): UserSet => {
      const use = effect === 'allow' ? 'active' : 'held';
      return this.principals.members(onMetalake[effect], use) | this.principals.members(onEntity(effect), use);
    };
    return minus(members('allow'), members('deny'));
  }
}

/** Every open tab asks for the owned catalogs and schemas, so they are cached. */
const ownedContainersIn = cachedSearch(({ type, owners }) => owners.length > 0 && !isLeafType(type));

const STRANGER: Principals = {
  all: NOBODY,
  enabledAt: () => NOBODY,
  setOf: () => NOBODY,
  members: () => NOBODY,
  reach: () => NOBODY,
};

/** What one caller may do and see in one state. */
export class Rights {
  /** An enabled `OWNER` of the metalake, directly or through groups. */
  readonly isOwner: boolean;
  /** The caller may see everyone's decisions on everything, the bundle and the history. */
  readonly seesEveryone: boolean;
  readonly user: User | undefined;
  /** The rights that limit these. */
  readonly inviter: Rights | undefined;
  private readonly holders: Holders;
  private managesAny: boolean | undefined;

  constructor(
    readonly state: State,
    readonly caller: Caller,
    readonly at: number,
  ) {
    const { userId, activeRoles, inviterId } = caller;
    const user = userId === undefined ? undefined : state.users.byId.get(userId);
    this.user = user;
    this.holders = new Holders(state, (user && engineOf(state).person(user.name, activeRoles)) ?? STRANGER, at);
    this.inviter = inviterId === undefined ? undefined : new Rights(state, { userId: inviterId }, at);
    this.isOwner = this.holders.owners !== NOBODY && (this.inviter?.isOwner ?? true);
    this.seesEveryone = this.has({ privilege: 'VIEW_ACCESS', on: metalakeOf(state) });
  }

  /** An object that does not exist has the rights of its nearest ancestor that does. */
  has(need: Need): boolean {
    return this.isOwner || (this.holders.of(need) !== NOBODY && (this.inviter?.has(need) ?? true));
  }

  meets(demand: Demand): boolean {
    return this.isOwner || (this.holders.meeting(demand) !== NOBODY && (this.inviter?.meets(demand) ?? true));
  }

  /** Whether the caller may see other people's decisions on this object or column. */
  oversees(fullName: string): boolean {
    return this.seesEveryone || this.has({ privilege: 'MANAGE_GRANTS', on: { type: 'TABLE', name: fullName } });
  }

  get overseesAny(): boolean {
    return (this.managesAny ??= this.seesEveryone || this.findsOverseen());
  }

  /** `MANAGE_GRANTS` starts at a grant or at an owned catalog or schema, so no other object need be tried. */
  private findsOverseen(): boolean {
    const { state } = this;
    if (this.has({ privilege: 'MANAGE_GRANTS', on: metalakeOf(state) })) return true;
    for (const [name, rules] of engineOf(state).root.policyIndex.grantsOn) {
      const grantsIt = rules.some(({ privilege }) => privilege === 'MANAGE_GRANTS');
      if (name !== undefined && grantsIt && this.oversees(name)) return true;
    }
    return ownedContainersIn(state.catalogs).some(({ fullName }) => this.oversees(fullName));
  }
}

export const rightsOf = (state: State, caller: Caller, at: number): Rights => new Rights(state, caller, at);

/** The enabled users who meet all of these demands, with every held role active. */
export function holdersOf(state: State, at: number, needs: readonly Wanted[]): UserList {
  const { people } = engineOf(state);
  return people.list(new Holders(state, people, at).meetingAll(needs));
}
