import { type Cohort, kindsOf } from './cohort';
import type { Grants } from './grants';
import type { Match } from './match';
import { type Crowd, NO_PARTY, type Party } from './party';
import type { Place } from './site';
import { remember } from './support';

/** `access`: who is allowed may differ, but not the filters, masks and hidden columns of those who stay so. */
export type Effect = 'nothing' | 'access' | 'anything';

/** Tells where it matters that some users moved: where a rule takes in other people than it did. */
export class Movers {
  private readonly parties = new Map<Party, boolean>([[NO_PARTY, false]]);
  private readonly matches = new Map<Match, boolean>();
  private readonly grants = new Map<Grants, boolean>();
  private readonly places = new Map<Place, boolean>();
  private readonly isEverywhere: boolean;

  /** Both must number users alike, and have every held role active. */
  constructor(
    private readonly old: Crowd,
    private readonly now: Crowd,
  ) {
    this.isEverywhere = old.enabled !== now.enabled;
  }

  /** For objects on which the rules are the same in both states. It may say more than the outcomes will show. */
  effectOn(cohort: Cohort): Effect {
    const { site } = cohort;
    for (const { blocs } of kindsOf(cohort)) for (const match of blocs.all) if (this.inMatch(match)) return 'anything';
    let isMoved = this.isEverywhere;
    for (const match of site.blocs.all) {
      if (!this.inMatch(match)) continue;
      if (match.type !== 'system_access_control' || match.supersedesAny) return 'anything';
      isMoved = true;
    }
    return isMoved || this.above(site.parent) || this.at(site, site.parent) ? 'access' : 'nothing';
  }

  private above(place: Place): boolean {
    const { parent } = place;
    return remember(this.places, place, () => this.at(place) || (parent !== undefined && this.above(parent)));
  }

  /** In its owners or its grants. `known` has been looked at already. */
  private at({ owners, grants, rulebook }: Place, known?: Place): boolean {
    if (this.inParty(owners)) return true;
    if (grants === known?.grants) return false;
    return remember(this.grants, grants, () =>
      [...rulebook.privileges].some(
        (name) => this.inParty(grants.of(name).allow) || this.inParty(grants.of(name).deny),
      ),
    );
  }

  private inParty(party: Party): boolean {
    return remember(this.parties, party, () => this.old.members(party, 'held') !== this.now.members(party, 'held'));
  }

  private inMatch(match: Match): boolean {
    return remember(this.matches, match, () => this.old.reach(match) !== this.now.reach(match));
  }
}
