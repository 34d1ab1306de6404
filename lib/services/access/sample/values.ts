/** Made-up values that suit a column's name and type. */
import type { Sql } from '../../../model/sql/tree';
import { DAY_MS } from '../../../model/time';

/** PostgreSQL's names of the types that made-up values have. */
export type SampleType = 'text' | 'bigint' | 'numeric' | 'boolean' | 'date' | 'timestamp';
export type Value = string | null;

const STATED: readonly (readonly [RegExp, SampleType])[] = [
  [/[[<]|^(array|map|row|struct)/, 'text'],
  [/^(u?(tiny|small|medium|big)?int(eger|\d*)|long|(small|big)?serial)\b/, 'bigint'],
  [/^(decimal|numeric|number|float\d*|double|real|money)\b/, 'numeric'],
  [/^bool/, 'boolean'],
  [/^(timestamp|datetime)/, 'timestamp'],
  [/^date\b/, 'date'],
];

const GUESSED: readonly (readonly [RegExp, SampleType])[] = [
  [/(^|_)(is|has)_/, 'boolean'],
  [/_at$|time/, 'timestamp'],
  [/date|birth|_on$/, 'date'],
  [/(^|_)(id|count|quantity|age|year)$/, 'bigint'],
  [/amount|total|price|salary|cost|revenue|balance/, 'numeric'],
];

const OF_LITERAL: Partial<Record<Sql['kind'], SampleType>> = {
  text: 'text',
  number: 'numeric',
  boolean: 'boolean',
  date: 'date',
  timestamp: 'timestamp',
};

const inSnakeCase = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, '_').toLowerCase();

const firstMatch = <T>(table: readonly (readonly [RegExp, T])[], text: string): T | undefined =>
  table.find(([pattern]) => pattern.test(text))?.[1];

/** A column of no stated type takes that of what it is compared with, or else the one that its name suggests. */
export function sampleType(name: string, dataType: string | undefined, comparedWith?: Sql): SampleType {
  if (dataType !== undefined) return firstMatch(STATED, dataType.trim().toLowerCase()) ?? 'text';
  return (comparedWith && OF_LITERAL[comparedWith.kind]) ?? firstMatch(GUESSED, inSnakeCase(name)) ?? 'text';
}

const FIRST_NAMES = ['Ana', 'Ben', 'Chen', 'Dara', 'Emil', 'Fay'];
const LAST_NAMES = ['Silva', 'Okafor', 'Wei', 'Novak', 'Berg', 'Haddad'];
const HANDLES = FIRST_NAMES.map((first, at) => `${first}.${LAST_NAMES[at]}`.toLowerCase());
const six = (make: (at: number) => string | number): string[] => FIRST_NAMES.map((_, at) => String(make(at)));

/** Addresses and numbers come from the ranges that are set aside for examples. */
const TEXTS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/mail/, HANDLES.map((handle, at) => `${handle}@example.${at % 2 === 0 ? 'com' : 'org'}`)],
  [/phone|mobile/, six((at) => `+1 202 555 01${17 + at * 13}`)],
  [/ssn|social|national|passport|tax/, six((at) => `000-${12 + at * 7}-${3456 + at * 1013}`)],
  [/card|iban|account_n/, six((at) => `0000 1111 2222 ${3456 + at * 1013}`)],
  [/(^|_)ip(_|$)/, six((at) => `192.0.2.${10 + at * 31}`)],
  [/(^|_)(id|key|code|no|number|sku)$/, six((at) => `A-${1001 + at}`)],
  [/region|territory/, ['EU', 'US', 'APAC', 'LATAM', 'MEA']],
  [/country/, ['DE', 'US', 'JP', 'BR', 'FR', 'IN']],
  [/city/, ['Berlin', 'Austin', 'Osaka', 'Recife', 'Lyon', 'Pune']],
  [/address|street/, six((at) => `${12 + at * 9} Sample Street`)],
  [/zip|postal|postcode/, six((at) => 10115 + at * 12_007)],
  [/currency/, ['EUR', 'USD', 'JPY']],
  [/department|domain|team/, ['sales', 'finance', 'support', 'marketing']],
  [/status|stage/, ['open', 'closed', 'pending']],
  [/first_?name|given/, FIRST_NAMES],
  [/last_?name|surname|family/, LAST_NAMES],
  [/user|login|owner|manager|_by$/, HANDLES],
  [/^((full|customer|employee|contact)_?)?name$|^customer$/, six((at) => `${FIRST_NAMES[at]} ${LAST_NAMES[at]}`)],
];

const NUMBERS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/salary|revenue|balance/, ['52000', '87500', '64200', '121000', '45800', '73900']],
  [/(^|_)age$/, ['34', '17', '52', '28', '67', '41']],
  [/year/, six((at) => 2018 + at)],
];

const DAYS_AGO = [3, 410, 26, 130, 75, 1500];

export function timeText(time: number, type: SampleType): string {
  const text = new Date(time).toJSON() ?? '';
  return type === 'date' ? text.slice(0, 10) : text.slice(0, 19).replace('T', ' ');
}

export interface Setting {
  /** Times are before this, some by days and some by years. */
  readonly at: number;
  /** The column's place in its table, by which two columns of one kind differ. */
  readonly place: number;
}

export function plausibleValues(column: string, type: SampleType, { at, place }: Setting): readonly string[] {
  const name = inSnakeCase(column);
  const shifted = <T>(list: readonly T[]): T[] => [...list.slice(place % 6), ...list.slice(0, place % 6)];
  if ((type === 'bigint' || type === 'numeric') && /(^|_)(id|key|no|number)$/.test(name))
    return six((row) => 1001 + place * 1300 + row * (1 + place * 17));
  switch (type) {
    case 'text':
      return firstMatch(TEXTS, name) ?? six((row) => `${column} ${row + 1}`);
    case 'bigint':
      return firstMatch(NUMBERS, name) ?? shifted(['12', '3', '140', '27', '1', '58']);
    case 'numeric':
      return firstMatch(NUMBERS, name) ?? shifted(['129.90', '18.50', '2400.00', '74.25', '560.00', '9.99']);
    case 'boolean':
      return ['true', 'false'];
    case 'date':
    case 'timestamp': {
      const ago = (days: number): number => (/birth|dob/.test(name) ? 8000 + days * 7 : days);
      const morning = at - (at % DAY_MS) + DAY_MS * 0.375;
      return shifted(DAYS_AGO).map((days, row) => timeText(morning - ago(days) * DAY_MS + row * 4_020_000, type));
    }
  }
}

/** The values of a type that are at a constant, and on either side of it. None if the constant is not of that type. */
export function valuesAround(constant: string, type: SampleType): string[] {
  if (type === 'text') return [constant];
  if (type === 'boolean') return [];
  if (type === 'bigint' || type === 'numeric') {
    if (!(type === 'bigint' ? /^-?\d{1,18}(\.\d*)?$/ : /^-?\d{1,30}(\.\d{1,30})?$/).test(constant)) return [];
    const whole = BigInt(constant.split('.')[0] ?? '');
    return [type === 'numeric' ? constant : whole, whole + 1n, whole - 1n].map(String);
  }
  const time = Date.parse(`${constant.slice(0, 10)}T${constant.slice(11, 19) || '00:00'}Z`);
  const around = [0, DAY_MS, -DAY_MS].map((step) => timeText(time + step, type));
  return around.filter((text) => /^(?!0000)\d{4}-/.test(text));
}
