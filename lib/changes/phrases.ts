/** Puts changes in words from the changes alone, for where the states before and after them are not at hand. */
import type { Change, ChangeOf } from '../model/change';
import { privilegeLabel } from '../model/labels';
import { groupBy } from '../model/maps';
import { tagText } from '../model/tagging';
import { counted, distinct, inWords } from '../model/values';

export type Link = ChangeOf<'group.addMember' | 'group.removeMember' | 'role.give' | 'role.take'>;

export const targetOf = (link: Link): string => ('role' in link ? link.role : link.group);

export const LINK_SENTENCES: Record<Link['op'], (who: string, target: string) => string> = {
  'group.addMember': (who, group) => `Added ${who} to ${group}`,
  'group.removeMember': (who, group) => `Removed ${who} from group ${group}`,
  'role.give': (who, role) => `Gave ${role} to ${who}`,
  'role.take': (who, role) => `Removed role ${role} from ${who}`,
};

export const APPLIED_A_BUNDLE = 'Applied a bundle file';

/** The name of what a change is about, and the sentence around it. Changes whose sentences are alike share one. */
type Phrase = readonly [name: string, around: (names: string, isMany: boolean) => string];

const ofKind = (kind: string, names: string, isMany: boolean): string =>
  kind === 'object' ? names : `${!isMany ? kind : kind === 'policy' ? 'policies' : `${kind}s`} ${names}`;

/** Such as "Created users a and b". */
const doing = (verb: string, kind: string, name: string, ending = ''): Phrase => [
  name,
  (names, isMany) => `${verb} ${ofKind(kind, names, isMany)}${ending}`,
];

function grantPhrase({ op, role, effect, privileges, fullName }: ChangeOf<'grant.add' | 'grant.remove'>): Phrase {
  const to = inWords(privileges.map(privilegeLabel));
  const place = fullName ?? 'the metalake';
  if (op === 'grant.add')
    return [place, (on) => `${effect === 'ALLOW' ? 'Allowed' : 'Forbade'} role ${role} to ${to} on ${on}`];
  const lead = effect === 'ALLOW' ? 'Stopped allowing' : 'Stopped forbidding';
  return [place, (on) => `${lead} role ${role} to ${to} on ${on}`];
}

const FIELD_WORDS = new Map([
  ['owners', 'owners'],
  ['attributes', 'attributes'],
  ['validUntil', 'end date'],
]);

function updatePhrase(kind: string, name: string, value: object): Phrase {
  const { name: to, enabled } = value as { name?: unknown; enabled?: unknown };
  const fields = Object.keys(value).join();
  if (typeof to === 'string' && to !== name) {
    // An approver must not take an edit for a mere rename.
    if (fields !== 'name') return doing('Changed', kind, name, `, now named ${to}`);
    return doing('Renamed', kind, name, ` to ${to}`);
  }
  if (fields === 'enabled') return doing(enabled === false ? 'Disabled' : 'Enabled', kind, name);
  const part = FIELD_WORDS.get(fields);
  return doing(part ? `Changed the ${part} of` : 'Changed', kind, name);
}

function phraseOf(change: Change): Phrase {
  if ('kind' in change) return [change.name, (who) => LINK_SENTENCES[change.op](who, targetOf(change))];
  switch (change.op) {
    case 'bundle.load':
      return ['', () => APPLIED_A_BUNDLE];
    case 'metalake.update':
      return ['', () => 'Changed the metalake’s settings'];
    case 'grant.add':
    case 'grant.remove':
      return grantPhrase(change);
    case 'tag.assign':
      return [change.object, (objects) => `Tagged ${objects} ${tagText(change)}`];
    case 'tag.unassign':
      return [change.object, (objects) => `Removed ${change.tag} from ${objects}`];
    case 'policy.bind':
      return doing('Bound', 'policy', change.policy, ` to ${change.tag}`);
    case 'policy.unbind':
      return doing('Unbound', 'policy', change.policy, ` from ${change.tag}`);
    case 'object.create':
      return doing('Created', change.value.type.toLowerCase(), change.value.fullName);
    case 'object.rename':
      return doing('Renamed', 'object', change.name, ` to ${change.to}`);
  }
  const [kind = ''] = change.op.split('.');
  if (!('name' in change)) return doing('Created', kind, change.value.name);
  return 'value' in change ? updatePhrase(kind, change.name, change.value) : doing('Deleted', kind, change.name);
}

const MOST_SENTENCES = 3;

function sentenceOf(alike: readonly Phrase[]): string | undefined {
  const names = distinct(alike.map(([name]) => name));
  return alike[0]?.[1](inWords(names), names.length > 1);
}

export function changesInWords(changes: readonly Change[]): string {
  const load = changes.find(({ op }) => op === 'bundle.load');
  const alike = [...groupBy((load ? [load] : changes).map(phraseOf), ([, around]) => around('', false)).values()];
  const rest = alike.slice(MOST_SENTENCES).flat().length;
  return [
    ...alike.slice(0, MOST_SENTENCES).map(sentenceOf),
    ...(rest > 0 ? [`Made ${counted(rest, 'more edit')}`] : []),
  ].join('. ');
}

/** Older proposals that came through the API without a message were named after their route, as were their revisions. */
const ROUTE = /^(?:POST|PUT|PATCH|DELETE) \/\S*(?=$| \(first approved by )/;

export const lacksWords = (message: string | null): boolean => !message || ROUTE.test(message);

/** For a message that `lacksWords`, and the stored changes that it is about. */
export function withWords(message: string | null, json: string): string {
  const words = changesInWords(JSON.parse(json));
  return message ? message.replace(ROUTE, () => words) : words;
}
