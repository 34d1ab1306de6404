/** A policy in words, as data: the console draws it with links, and its search reads the same words. */
import type {
  AccessContentDef,
  AttributeConditionDef,
  BindingDef,
  ConditionDef,
  GuardrailDef,
  MaskDef,
  MatchingDef,
  PolicyDef,
  ScopeDef,
  SubjectsDef,
  SystemContentDef,
} from './definitions';
import { ACTION_WORDS, MASK_WORDS, OWNED_WORDS, ownerTypeLabel } from './labels';
import { append } from './maps';
import { ROW_TESTS, type RowCondition, type RowConditions } from './row-conditions';
import { SYSTEM_ALL } from './state';
import { spokenTime } from './time';
import { allInWords, numberText } from './values';
import type { Action } from './vocabulary';

export type Word =
  | string
  | { readonly kind: 'role' | 'group' | 'user' | 'object' | 'policy'; readonly name: string }
  | { readonly tag: string; readonly values: readonly string[] }
  | { readonly code: string }
  | { readonly text: string; readonly tone: 'bad' | 'warn' };

export type Phrase = readonly Word[];

export const scopeName = ({ catalog, schema, table }: ScopeDef): string =>
  [catalog, schema, table].filter((part) => part !== undefined).join('.');

export const tagOfAttribute = (condition: { attribute: string; value?: string }): string =>
  condition.attribute.slice('effectiveTags.'.length, condition.value === undefined ? undefined : -'.values'.length);

function textOfWord(word: Word): string {
  if (typeof word === 'string') return word;
  if ('tag' in word) return [word.tag, ...word.values].join('=');
  return 'code' in word ? word.code : 'text' in word ? word.text : word.name;
}

export const textOfPhrase = (phrase: Phrase): string => phrase.map(textOfWord).join('');

const joined = (phrases: readonly Phrase[], word: 'and' | 'or'): Phrase =>
  phrases.flatMap((phrase, at) => (at === 0 ? phrase : [at < phrases.length - 1 ? ', ' : ` ${word} `, ...phrase]));

/** The mask expression that keeps only the domain of an e-mail address. */
export const EMAIL_DOMAIN = "'****@' || split_part(value, '@', 2)";

export function maskPhrase(mask: MaskDef): Phrase {
  if (typeof mask === 'string') return [MASK_WORDS[mask]];
  if (mask.expression === EMAIL_DOMAIN) return ['cut to their e-mail domain'];
  return ['replaced by ', mask.expression ? { code: mask.expression } : '…'];
}

export const ownersPhrase = ({ of, types }: NonNullable<SubjectsDef['owners']>[number]): string =>
  types
    ? `any ${types.map(ownerTypeLabel).join(' or ') || 'owner of no type'} of ${OWNED_WORDS[of]}`
    : `owners of ${OWNED_WORDS[of]}`;

const NAMES_SHOWN = 5;

const firstOf = <T>(items: readonly T[], say: (item: T, at: number) => Phrase): Phrase[] => [
  ...items.slice(0, NAMES_SHOWN).map(say),
  ...(items.length > NAMES_SHOWN ? [[`${numberText(items.length - NAMES_SHOWN)} more`]] : []),
];

const code = (text: string): Word => (text ? { code: text } : '…');

const oneOf = (values: readonly string[], word: (value: string) => Word = code): Phrase =>
  values.length > 0
    ? joined(
        firstOf(values, (value) => [word(value)]),
        'or',
      )
    : ['…'];

const whose = ({ name, values = [], tag }: AttributeConditionDef): Phrase => [
  'whose ',
  code(name),
  ' is ',
  ...(tag === undefined ? oneOf(values) : ['the object’s ', chip(tag)]),
];

/** "people with role analyst whose site is oslo". */
export function matchingPhrase({ roles, groups, attributes = [] }: MatchingDef): Phrase {
  return [
    'people',
    ...(roles ? [' with role ', ...oneOf(roles, (name) => ({ kind: 'role', name }))] : []),
    ...(groups ? [' in group ', ...oneOf(groups, (name) => ({ kind: 'group', name }))] : []),
    ...(attributes.length > 0 ? [' ', ...joined(attributes.map(whose), 'and')] : []),
  ];
}

function subjectParts(subjects: SubjectsDef = {}): Phrase[] {
  const { everyone, roles = [], groups = [], users = [], owners = [], matching = [] } = subjects;
  if (everyone) return [['everyone']];
  const named = (kind: 'role' | 'group' | 'user', names: readonly string[]): Phrase[] =>
    firstOf(names, (name, at) => [at === 0 ? `${kind}${names.length > 1 ? 's' : ''} ` : '', { kind, name }]);
  return [
    ...named('role', roles),
    ...named('group', groups),
    ...named('user', users),
    ...owners.map((entry) => [ownersPhrase(entry)]),
    ...firstOf(matching, matchingPhrase),
  ];
}

/** Empty for nobody. */
export const subjectsPhrase = (subjects?: SubjectsDef): Phrase => joined(subjectParts(subjects), 'and');

function who({ subjects, except }: SystemContentDef, ending: string): Phrase {
  const [taken, spared] = [subjectsPhrase(subjects), subjectsPhrase(except)];
  return [
    ...(taken.length > 0 ? taken : [{ text: '(nobody chosen yet)', tone: 'warn' } as const]),
    ...(spared.length > 0 ? [', except ', ...spared, ','] : [ending]),
  ];
}

const chip = (tag: string, value?: string): Word =>
  tag ? { tag, values: value === undefined ? [] : [value || '…'] } : '(choose a tag)';

function condition(def: ConditionDef, nested = false): Phrase {
  if (!('conditions' in def)) {
    const [tag, lacks] = [tagOfAttribute(def), def.operator.startsWith('NOT')];
    if (tag === SYSTEM_ALL.name && !('value' in def)) return [lacks ? 'do not exist' : 'exist'];
    return [lacks ? 'lack ' : 'have ', chip(tag, 'value' in def ? def.value : undefined)];
  }
  const inner = joined(
    def.conditions.map((each) => condition(each, true)),
    def.operator === 'ALL_OF' ? 'and' : 'or',
  );
  return nested && def.conditions.length > 1 ? ['(', ...inner, ')'] : inner;
}

/** Whether a condition can hold only where the tag is, so that saying "tagged" as well would repeat it. */
function needs(def: ConditionDef, tag: string): boolean {
  if (!('conditions' in def)) return !def.operator.startsWith('NOT') && tagOfAttribute(def) === tag;
  return def.conditions[def.operator === 'ALL_OF' ? 'some' : 'every']((inner) => needs(inner, tag));
}

function binding({ tag, selector }: BindingDef): Phrase {
  const implied = tag === SYSTEM_ALL.name || (selector?.type === 'EXPRESSION' && needs(selector.expression, tag));
  const tagged = implied ? [] : [' tagged ', chip(tag, selector?.type === 'TAG_VALUE' ? selector.value : undefined)];
  if (selector?.type === 'EXPRESSION') return [...tagged, ' that ', ...condition(selector.expression)];
  return selector?.type === 'OBJECT_TYPE' ? [...tagged, ` of type ${selector.value.toLowerCase()}`] : tagged;
}

const isEverywhere = (bindings: readonly BindingDef[]): boolean =>
  bindings.some(({ tag, selector }) => tag === SYSTEM_ALL.name && (selector?.type ?? 'ALL_VALUES') === 'ALL_VALUES');

function where(bindings: readonly BindingDef[], { scope }: SystemContentDef = {}): Phrase {
  const everywhere = isEverywhere(bindings);
  // Each binding's phrase starts with a space, which the joining words bring again.
  const phrases = bindings.map(binding).map(([first = '', ...rest]) => [textOfWord(first).trimStart(), ...rest]);
  const tagged = everywhere ? [' anywhere'] : [' ', ...joined(phrases, 'or')];
  return [
    ...(bindings.length === 0 ? [' (once it is given a tag)'] : tagged),
    ...(scope ? [' in ', { kind: 'object', name: scopeName(scope) } as const] : []),
  ];
}

/** "read and write tables, and read views": verbs that share their objects are said together. */
function doing(actions: readonly Action[], word: 'and' | 'or'): string {
  const nounsOf = new Map<string, string[]>();
  for (const { verb, on } of actions.map((action) => ACTION_WORDS[action])) {
    append(nounsOf, verb, on ? `${on.toLowerCase()}s` : 'objects');
  }
  const verbsOf = new Map<string, string[]>();
  for (const [verb, nouns] of nounsOf) append(verbsOf, allInWords(nouns, word), verb);
  const clauses = [...verbsOf].map(([nouns, verbs]) => `${allInWords(verbs, word)} ${nouns}`);
  // The closing comma keeps the tags that follow from seeming to belong to the last clause alone.
  return clauses.length > 1
    ? `${clauses.slice(0, -1).join(', ')}, ${word} ${clauses.at(-1)},`
    : (clauses[0] ?? '… objects');
}

const typeOf = ({ selector }: BindingDef): string | undefined =>
  selector?.type === 'OBJECT_TYPE' ? selector.value : undefined;

/** The main clause, and the sentences that follow it. */
type Clauses = [main: Phrase, after?: Phrase];

/** A deny of reading hides a column that it matches, and leaves that column's table readable. */
function denial(content: AccessContentDef, bindings: readonly BindingDef[], onColumns: boolean): Clauses {
  const { actions = [] } = content;
  const refused = doing(actions, 'or');
  const hides =
    (actions.includes('SELECT_TABLE') || actions.includes('SELECT_VIEW')) &&
    !isEverywhere(bindings) &&
    bindings.some((each) => (typeOf(each) ?? 'COLUMN') === 'COLUMN');
  const onlyHides = hides && bindings.every((each) => typeOf(each) === 'COLUMN');
  if (onlyHides || (hides && onColumns)) {
    const plain = onlyHides ? bindings.map(({ tag }) => ({ tag })) : bindings;
    return [
      ['for ', ...who(content, ','), ' columns', ...where(plain, content), ' are ', { text: 'hidden', tone: 'bad' }],
      [` The other columns stay readable.${onlyHides ? '' : ` They also may not ${refused} tagged so.`}`],
    ];
  }
  return [
    [...who(content, ''), ' ', { text: 'may not', tone: 'bad' }, ` ${refused}`, ...where(bindings, content)],
    hides ? [' Where only a column is tagged so, just that column is hidden.'] : [],
  ];
}

export function rowCondition({ column, test, given }: RowCondition): Phrase {
  const { words, takes } = ROW_TESTS[test];
  const subject = 'tag' in column ? ['the column tagged ', chip(column.tag)] : [code(column.name)];
  const [first] = given;
  if (takes === 'days') return [...subject, ` ${words} ${first === '1' ? 'day' : `${first || '…'} days`}`];
  if (takes !== 'values') return [...subject, ` ${words}`, ...(takes ? [' ', code(first ?? '')] : [])];
  return [...subject, ` ${words} `, ...oneOf(given, (value) => code(value || "''"))];
}

function clausesOf(policy: PolicyDef, onColumns: boolean, rows?: RowConditions): Clauses {
  const bindings = policy.bindings ?? [];
  if (policy.policyType === 'custom')
    return [['custom content, stored but never evaluated, for objects', ...where(bindings)]];
  const place = where(bindings, policy.content);
  switch (policy.policyType) {
    case 'system_row_filter': {
      const { content } = policy;
      const kept = rows ? joined(rows.conditions.map(rowCondition), rows.join) : [code(content.filter)];
      return [
        ['for ', ...who(content, ','), ' tables and views', ...place, ' show only the rows where ', ...kept],
        content.dimension ? [' It adds up with any other filter in the dimension ', code(content.dimension), '.'] : [],
      ];
    }
    case 'system_column_mask':
      return [['for ', ...who(policy.content, ','), ' columns', ...place, ' are ', ...maskPhrase(policy.content.mask)]];
    case 'system_access_control':
    case 'access_control': {
      const { content } = policy;
      if (content.effect === 'DENY') return denial(content, bindings, onColumns);
      return [[...who(content, ''), ` may ${doing(content.actions ?? [], 'and')}`, ...place]];
    }
  }
}

/**
 * For a policy in its long form. `onColumns`: it matches only columns here, so a deny leads with what it hides. `rows`:
 * its filter as conditions, which takes the parser. Without them the filter is quoted as SQL.
 */
export function policySentence(policy: PolicyDef, onColumns = false, rows?: RowConditions): Phrase {
  const content: SystemContentDef = policy.policyType === 'custom' ? {} : policy.content;
  const { validFrom, validUntil, supersedes = [] } = content;
  const [main, after = []] = clausesOf(policy, onColumns, rows);
  const superseded = supersedes.map((name): Phrase => [{ kind: 'policy', name }]);
  return [
    ...main,
    validFrom ? `, from ${spokenTime(validFrom)}` : '',
    validUntil ? `, until ${spokenTime(validUntil)}` : '',
    '.',
    ...after,
    ...(superseded.length > 0 ? [' It supersedes ', ...joined(superseded, 'and'), '.'] : []),
  ];
}

export function guardrailSentence({ tag, value, except, scope }: GuardrailDef): Phrase {
  const spared = subjectsPhrase(except);
  const selector = value === undefined ? undefined : ({ type: 'TAG_VALUE', value } as const);
  const but = spared.length > 0 ? [' but ', ...spared] : [];
  return ['Nobody', ...but, ' reads in clear anything', ...where([{ tag, selector }], { scope }), '.'];
}
