/** Reads a claim of groups: which synced groups it names, and which it leaves ambiguous. */
import { claimedAs } from '../../model/claim-value';
import { reachable } from '../../model/maps';
import type { Group, State, Subjects } from '../../model/state';
import { principalsNamed } from '../../model/subjects';
import { restrictedSubjects, restrictingValues } from './claimed-attributes';

/** The ways in which providers write a group. The first that fits counts, and a value that fits none is a name. */
const FORMS = Object.entries({
  GUID: /^\{?[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}\}?$/i,
  SID: /^S-1(-\d+)+$/i,
  'distinguished name': /^[a-z]+=.+,\s*[a-z]+=/i,
  list: /^\s*\[|[,;|]/,
  path: /[/\\]/,
  URN: /:/,
  address: /@/,
  id: /^(\d+|(?=.*\d)[a-z\d]{15,})$/i,
});

const formOf = (value: string): string => FORMS.find(([, pattern]) => pattern.test(value))?.[0] ?? 'name';

/** A value without its case, and without the path, domain or directory around the name in it. */
const stemOf = (value: string): string =>
  value
    .toLowerCase()
    .replace(/^[a-z]+=([^,]+),.*$/s, '$1')
    .replace(/^.*[/\\:](?=.)/s, '')
    .replace(/@.*$|[{}\s]/gs, '');

/** Whether leaving the group could take someone out from under a deny, a filter, a mask or an allow's `except`. */
function restricts(state: State, group: Group): boolean {
  const all = [...state.groups.byId.values()];
  const parentsOf = (id: number): number[] => all.filter(({ groups }) => groups.includes(id)).map(({ id }) => id);
  const groups = new Set(reachable([group.id], parentsOf).keys());
  const roles = new Set([...groups].flatMap((id) => state.groups.byId.get(id)?.roles ?? []));
  // Who an object's owners are depends on the object, so a rule on owners may name any group.
  const namesIt = (subjects: Subjects): boolean =>
    subjects.owners.length > 0 || principalsNamed(subjects).some((id) => groups.has(id) || roles.has(id));
  const isRestricting = restrictingValues(state);
  const attributes = [...groups].flatMap((id) => state.groups.byId.get(id)?.attributes ?? []);
  return (
    [...roles].some((id) => state.roles.byId.get(id)?.grants.some(({ deny }) => deny.length > 0)) ||
    restrictedSubjects(state).some(namesIt) ||
    attributes.some(({ name, values }) => values.some((value) => isRestricting(name, value)))
  );
}

interface Value {
  readonly text: string;
  readonly form: string;
  readonly stem: string;
}

const textsOf = (values: readonly Value[]): string[] => values.map(({ text }) => text);

/** The values of one claim. A group's missing value means "not a member" only if no other value could mean that group. */
export class ClaimedGroups {
  private readonly texts: ReadonlySet<string>;
  private readonly values: readonly Value[];
  /** The values that no group follows. */
  private readonly unknown: readonly Value[];

  constructor(
    private readonly state: State,
    texts: readonly string[],
  ) {
    const followed = new Set(Array.from(state.groups.byId.values(), claimedAs));
    this.texts = new Set(texts);
    this.values = Array.from(this.texts, (text) => ({ text, form: formOf(text), stem: stemOf(text) }));
    this.unknown = this.values.filter(({ text }) => !followed.has(text));
  }

  has(text: string): boolean {
    return this.texts.has(text);
  }

  /**
   * Whether a user who is not in a group may nevertheless belong under its restrictions. A value such as a GUID is
   * taken as deliberate.
   */
  mayRestrict(group: Group, text: string): boolean {
    const stems = [stemOf(text), stemOf(group.name)];
    const isLikely = (value: string): boolean => formOf(text) === 'name' || stems.includes(stemOf(value));
    return this.ambiguousValues(group, text, false).some(isLikely) && restricts(this.state, group);
  }

  /** The claim's values that make a membership ambiguous, when the claim lacks the group's own value, `text`. */
  ambiguousValues(group: Group, text: string, isMember: boolean): string[] {
    const [form, stems] = [formOf(text), [stemOf(text), stemOf(group.name)]];
    const alike = this.unknown.filter(({ stem }) => stems.includes(stem));
    const respelt = alike.filter((value) => value.form !== form || value.text.toLowerCase() === text.toLowerCase());
    if (respelt.length > 0) return textsOf(respelt);
    const hasForm = this.values.some((value) => value.form === form);
    if (!hasForm && this.unknown.length > 0) return textsOf(this.unknown);
    // The claim probably means what it leaves out. That is enough to take access away, but not to lift a restriction.
    const odd = hasForm ? [...alike, ...this.unknown.filter((value) => value.form !== form)] : this.values;
    return isMember && odd.length > 0 && restricts(this.state, group) ? textsOf(odd) : [];
  }
}
