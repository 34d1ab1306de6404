import { Memo } from '../model/maps';
import { type Cohort, kindsOf } from './cohort';
import type { Grants } from './grants';
import { type Match, type Matches, NO_MATCHES, partsOf } from './match';
import { type Crowd, NO_PARTY, type Party } from './party';
import type { Place } from './site';

/** `access`: who is allowed may differ, but not the filters, masks and hidden columns of those who stay so. */
export type Effect = 'nothing' | 'access' | 'anything';

/** Tells where it matters that some users moved: where a rule takes in other people than it did. */
export class Movers {
  private readonly inParty = new Memo<Party, boolean>(
    (party) => this.old.members(party, 'held') !== this.now.members(party, 'held'),
  );
  private readonly inMatch = new Memo<Match, boolean>((match) =>
    (this.isByPolicy ? partsOf(match) : [match]).some((part) => this.old.reach(part) !== this.now.reach(part)),
  );
  private readonly inAny = new Memo<Matches, boolean>(({ all }) => all.some((match) => this.inMatch.of(match)));
  private readonly inGrants = new Memo<Grants, boolean>((grants) =>
    grants.changed().some(({ allow, deny }) => this.inParty.of(allow) || this.inParty.of(deny)),
  );
  /** In the owners or the grants, here or above. */
  private readonly inPlace: Memo<Place, boolean> = new Memo(
    (place) => this.at(place) || (!!place.parent && this.inPlace.of(place.parent)),
  );
  private readonly isEverywhere: boolean;

  /** Both must number users alike, and have every held role active. */
  constructor(
    private readonly old: Crowd,
    private readonly now: Crowd,
    /** Decisions ask only whom a bloc takes in, but findings ask it of each policy. */
    private readonly isByPolicy = false,
  ) {
    this.isEverywhere = old.enabled !== now.enabled;
  }

  /** For objects on which the rules are the same in both states. It may say more than the outcomes will show. */
  effectOn(cohort: Cohort): Effect {
    const { site } = cohort;
    for (const { blocs } of kindsOf(cohort)) if (this.isAmong(blocs)) return 'anything';
    let isMoved = this.isEverywhere;
    for (const match of site.blocs.all) {
      if (!this.inMatch.of(match)) continue;
      if (match.type !== 'system_access_control' || match.supersedesAny) return 'anything';
      isMoved = true;
    }
    return isMoved || this.inPlace.of(site.parent) || this.at(site) ? 'access' : 'nothing';
  }

  /** Whether a policy takes in other people on this leaf, or on any column that a view could name. */
  bearsOnViewsOver(cohort: Cohort): boolean {
    const { site } = cohort;
    return [site, site.kindOf(), ...kindsOf(cohort)].some(({ blocs }) => this.isAmong(blocs));
  }

  private isAmong(blocs: Matches): boolean {
    return blocs !== NO_MATCHES && this.inAny.of(blocs);
  }

  private at({ owners, grants, parent }: Place): boolean {
    return (owners !== NO_PARTY && this.inParty.of(owners)) || (grants !== parent?.grants && this.inGrants.of(grants));
  }
}
