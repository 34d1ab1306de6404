import type { UserDef } from '../../model/definitions';
import { name as validName } from '../../model/definitions/fields';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { remember } from '../../model/maps';
import { attributeItem, type HolderDef, type Item } from '../../model/origins';
import { foldCase } from '../../model/spellings';
import type { State } from '../../model/state';
import { DAY_MS, spokenTime } from '../../model/time';
import { distinct, inWords, numberText, quote } from '../../model/values';
import type { AttributeMention, Mention } from '../inventory';
import { attributesIn } from '../known';
import type { SyncReport } from './report';

/** `Cost Center`, `cost_center` and `costCenter` are one name. */
const looseName = (name: string): string => foldCase(name).replace(/[\s_.-]+/g, '');

/** Our names for the attributes that an import mentions. A value stays as it is spelt, since rows are compared with it. */
export class AttributeResolver {
  private known?: Map<string, Set<string>>;
  private readonly names = new Map<string, string | undefined>();
  private readonly items = new Map<string, Map<string, Item>>();

  constructor(
    private readonly state: State,
    private readonly report: SyncReport,
  ) {}

  item(mention: AttributeMention): Item | undefined {
    if (!this.names.has(mention.name)) this.names.set(mention.name, this.spell(mention));
    const name = this.names.get(mention.name);
    if (name === undefined) return undefined;
    const items = remember(this.items, name, () => new Map<string, Item>());
    const item = items.get(mention.value) ?? this.checked(name, mention);
    if (item) items.set(mention.value, item);
    return item;
  }

  private spell({ name: written, place }: Mention): string | undefined {
    const name = this.report.checked(validName, written, 'attribute', place);
    const known = (this.known ??= attributesIn(this.state));
    if (name === undefined || known.has(name)) return name;
    const [like, ...others] = [...known.keys()].filter((other) => looseName(other) === looseName(name));
    if (others.length > 0) {
      const which = `it could be ${[like, ...others].map((each) => quote(each)).join(' or ')}`;
      return this.report.skip(place, `The attribute ${quote(name)} is left out: ${which}. Name it as one of them.`);
    }
    if (like === undefined) known.set(name, new Set());
    else this.report.matched(place, `${quote(name)} is taken for the attribute ${quote(like)}.`);
    return like ?? name;
  }

  private checked(name: string, { value: written, place }: AttributeMention): Item | undefined {
    const value = this.report.checked(validName, written, `value of ${quote(name)}`, place);
    if (value === undefined) return undefined;
    const listed = this.known?.get(name) ?? new Set();
    const like = listed.has(value) ? undefined : [...listed].find((other) => foldCase(other) === foldCase(value));
    if (like !== undefined) {
      const risk = `a policy names ${quote(like)}, and letter case counts in a value`;
      this.report.warn(place, `The value ${quote(value)} of ${quote(name)} may be misspelt: ${risk}.`);
    }
    return attributeItem(name, value);
  }
}

type Attributed = Pick<UserDef, 'attributes' | 'validUntil'>;

/** What changes of a user's or a group's attributes and end, as sentences. It is empty if nothing does. */
export function changesInWords(old: Attributed, next: Attributed): string {
  const valuesOf = ({ attributes = {} }: Attributed): Map<string, Set<string>> =>
    new Map(Object.entries(attributes).map(([name, values]) => [name, new Set([values].flat())]));
  const [was, is] = [valuesOf(old), valuesOf(next)];
  const sentences = distinct([...is.keys(), ...was.keys()]).flatMap((name) => {
    const clause = (verb: string, some = new Set<string>(), others?: Set<string>): string[] => {
      const values = [...some].filter((value) => !others?.has(value));
      return values.length > 0 ? [`${verb} ${inWords(values.map(quote))}`] : [];
    };
    const clauses = [...clause('gains', is.get(name), was.get(name)), ...clause('loses', was.get(name), is.get(name))];
    return clauses.length > 0 ? `${name}: ${clauses.join('; ')}.` : [];
  });
  if (next.validUntil && next.validUntil !== old.validUntil)
    sentences.push(`Access ends ${endInWords(next.validUntil)}.`);
  return sentences.join(' ');
}

/** An end at midnight is said by the last day with access, as a sheet gives it. */
export function endInWords(end: number | string): string {
  const time = new Date(end).getTime();
  return time % DAY_MS === 0 ? `after ${spokenTime(time - DAY_MS)}` : `on ${spokenTime(time)}`;
}

/** The whole import is refused, as nobody could tell which of the values had been left out. */
export function requireWithinLimits(kind: string, name: string, { attributes = {} }: HolderDef): void {
  const refuse = (count: number, what: string, most: number): never => {
    const message = `The ${kind} ${quote(name)} would have ${numberText(count)} ${what}. The limit is ${numberText(most)}.`;
    throw new Refusal('invalid', message);
  };
  const entries = Object.entries(attributes);
  if (entries.length > LIMITS.attributes) refuse(entries.length, 'attributes', LIMITS.attributes);
  for (const [attribute, values] of entries)
    if (Array.isArray(values) && values.length > LIMITS.attributeValues)
      refuse(values.length, `values of ${quote(attribute)}`, LIMITS.attributeValues);
}
