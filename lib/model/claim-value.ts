/** Which value of the provider's claim a synced group follows. */

interface Syncable {
  readonly name: string;
  readonly synced?: boolean;
  readonly claimValue?: string;
}

/** The value of the claim that puts people in this group, if it is synced. */
export const claimedAs = (group: Syncable | undefined): string | undefined =>
  group?.synced ? (group.claimValue ?? group.name) : undefined;

/** The group under a new name. A synced one goes on following the same value, which the provider still sends. */
export const renamedGroup = <Group extends Syncable>(group: Group, name: string): Group =>
  name === group.name ? group : { ...group, name, claimValue: claimedAs(group) ?? group.claimValue };
