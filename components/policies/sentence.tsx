import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';
import { NameLink, TagChip } from '@/components/console/name-link';
import { ACTION_WORDS, listed } from '@/components/preview/wording';
import { Code } from '@/components/ui/card';
import { lower, moment, number } from '@/components/ui/format';
import { joined } from '@/components/ui/joined';
import type {
  AccessContentDef,
  BindingDef,
  ConditionDef,
  GuardrailDef,
  MaskDef,
  PolicyDef,
  SubjectsDef,
  SystemContentDef,
} from '@/lib/model/definitions';
import { append } from '@/lib/model/maps';
import { SYSTEM_ALL } from '@/lib/model/state';
import type { Action, NamedMask, OwnedThing } from '@/lib/model/vocabulary';
import { scopeName, tagOfAttribute } from './draft';

export const MASK_WORDS: Readonly<Record<NamedMask, string>> = {
  HASH: 'hashed',
  REDACT: 'redacted',
  NULLIFY: 'set to NULL',
  LAST_4: 'cut to the last four characters',
  YEAR: 'cut to the year',
};

export const maskText = (mask: MaskDef): ReactNode =>
  typeof mask === 'string' ? (
    MASK_WORDS[mask]
  ) : (
    <>replaced by {mask.expression ? <Code>{mask.expression}</Code> : '…'}</>
  );

export const OWNED_WORDS: Readonly<Record<OwnedThing, string>> = {
  SELF: 'the object',
  SCHEMA: 'the schema',
  CATALOG: 'the catalog',
  DOMAIN: 'the domain',
  DATA_PRODUCT: 'the data product',
  GLOSSARY_TERM: 'the glossary term',
  PLATFORM: 'the platform',
};

const NAMES_SHOWN = 5;

function subjectParts({ everyone, roles = [], groups = [], users = [], owners = [] }: SubjectsDef = {}): ReactNode[] {
  if (everyone) return ['everyone'];
  const named = (kind: 'role' | 'group' | 'user', names: readonly string[]): ReactNode[] => [
    ...names.slice(0, NAMES_SHOWN).map((name, at) => (
      <Fragment key={name}>
        {at === 0 && `${kind}${names.length > 1 ? 's' : ''} `}
        <NameLink to={{ kind, name }} bare />
      </Fragment>
    )),
    ...(names.length > NAMES_SHOWN ? [`${number(names.length - NAMES_SHOWN)} more`] : []),
  ];
  const owning = owners.map(({ of, types }) =>
    types ? `any ${types.join(' or ') || 'owner of no type'} of ${OWNED_WORDS[of]}` : `owners of ${OWNED_WORDS[of]}`,
  );
  return [...named('role', roles), ...named('group', groups), ...named('user', users), ...owning];
}

function who({ subjects, except }: SystemContentDef, ending: string): ReactNode {
  const [taken, spared] = [subjectParts(subjects), subjectParts(except)];
  return (
    <>
      {taken.length > 0 ? joined(taken, 'and') : <span className="text-warn">(no subjects yet)</span>}
      {spared.length > 0 ? <>, except {joined(spared, 'and')},</> : ending}
    </>
  );
}

const chip = (tag: string, value?: string): ReactNode =>
  tag ? <TagChip tag={tag} values={value === undefined ? [] : [value || '…']} /> : '(choose a tag)';

function condition(def: ConditionDef, nested = false): ReactNode {
  if (!('conditions' in def)) {
    return (
      <>
        {def.operator.startsWith('NOT') ? 'lack' : 'have'}{' '}
        {chip(tagOfAttribute(def), 'value' in def ? def.value : undefined)}
      </>
    );
  }
  const inner = joined(
    def.conditions.map((each) => condition(each, true)),
    def.operator === 'ALL_OF' ? 'and' : 'or',
  );
  return nested && def.conditions.length > 1 ? <>({inner})</> : inner;
}

/** Whether a condition can hold only where the tag is, so that saying "tagged" as well would repeat it. */
function needs(def: ConditionDef, tag: string): boolean {
  if (!('conditions' in def)) return !def.operator.startsWith('NOT') && tagOfAttribute(def) === tag;
  return def.conditions[def.operator === 'ALL_OF' ? 'some' : 'every']((inner) => needs(inner, tag));
}

function binding({ tag, selector }: BindingDef): ReactNode {
  const implied = tag === SYSTEM_ALL.name || (selector?.type === 'EXPRESSION' && needs(selector.expression, tag));
  const tagged = !implied && <> tagged {chip(tag, selector?.type === 'TAG_VALUE' ? selector.value : undefined)}</>;
  if (selector?.type === 'EXPRESSION')
    return (
      <>
        {tagged} that {condition(selector.expression)}
      </>
    );
  if (selector?.type === 'OBJECT_TYPE')
    return (
      <>
        {tagged} of type {lower(selector.value)}
      </>
    );
  return tagged;
}

function where(bindings: readonly BindingDef[], { scope }: SystemContentDef = {}): ReactNode {
  const everywhere = bindings.some(({ tag, selector }) => tag === SYSTEM_ALL.name && selector?.type === 'ALL_VALUES');
  return (
    <>
      {bindings.length === 0 ? ' (once it is bound to a tag)' : !everywhere && joined(bindings.map(binding), 'or')}
      {scope ? (
        <>
          {' '}
          {everywhere ? 'anywhere in' : 'in'} <NameLink to={{ kind: 'object', name: scopeName(scope) }} bare />
        </>
      ) : (
        everywhere && ' anywhere'
      )}
    </>
  );
}

/** "read and write tables, and read views": verbs that share their objects are said together. */
function doing(actions: readonly Action[], word: 'and' | 'or'): string {
  const nounsOf = new Map<string, string[]>();
  for (const { verb, on } of actions.map((action) => ACTION_WORDS[action])) {
    append(nounsOf, verb, on ? `${lower(on)}s` : 'objects');
  }
  const verbsOf = new Map<string, string[]>();
  for (const [verb, nouns] of nounsOf) append(verbsOf, listed(nouns, word), verb);
  const clauses = [...verbsOf].map(([nouns, verbs]) => `${listed(verbs, word)} ${nouns}`);
  // The closing comma keeps the tags that follow from seeming to belong to the last clause alone.
  return clauses.length > 1 ? `${clauses.join(`, ${word} `)},` : (clauses[0] ?? '… objects');
}

function access(content: AccessContentDef, bindings: readonly BindingDef[]): NonNullable<ReactNode> {
  const denies = content.effect === 'DENY';
  const may = denies ? <span className="font-medium text-bad">may not</span> : 'may';
  return (
    <>
      {who(content, '')} {may} {doing(content.actions ?? [], denies ? 'or' : 'and')}
      {where(bindings, content)}
    </>
  );
}

function mainClause(policy: PolicyDef): NonNullable<ReactNode> {
  const bindings = policy.bindings ?? [];
  switch (policy.policyType) {
    case 'custom':
      return <>custom content, stored but never evaluated, for objects{where(bindings)}</>;
    case 'system_row_filter': {
      const { content } = policy;
      return (
        <>
          for {who(content, ',')} tables and views{where(bindings, content)} show only the rows where{' '}
          {content.filter ? <Code>{content.filter}</Code> : '…'}
        </>
      );
    }
    case 'system_column_mask':
      return (
        <>
          for {who(policy.content, ',')} columns{where(bindings, policy.content)} are {maskText(policy.content.mask)}
        </>
      );
    case 'system_access_control':
    case 'access_control':
      return access(policy.content, bindings);
  }
}

export function GuardrailSentence({
  guardrail: { tag, value, except, scope },
}: {
  guardrail: GuardrailDef;
}): ReactNode {
  const spared = subjectParts(except);
  const selector = value === undefined ? undefined : ({ type: 'TAG_VALUE', value } as const);
  return (
    <p className="leading-6 text-muted">
      Nobody{spared.length > 0 && <> but {joined(spared, 'and')}</>} reads in clear anything
      {where([{ tag, selector }], { scope })}.
    </p>
  );
}

/** A policy in its long form, read back in words. */
export function Sentence({ policy, className }: { policy: PolicyDef; className?: string }): ReactNode {
  const {
    validFrom,
    validUntil,
    supersedes = [],
  }: SystemContentDef = policy.policyType === 'custom' ? {} : policy.content;
  return (
    <p className={clsx('leading-6 text-muted first-letter:uppercase', className)}>
      {mainClause(policy)}
      {validFrom && `, from ${moment(validFrom)}`}
      {validUntil && `, until ${moment(validUntil)}`}.
      {supersedes.length > 0 && (
        <>
          {' '}
          It supersedes{' '}
          {joined(
            supersedes.map((name) => <NameLink key={name} to={{ kind: 'policy', name }} bare />),
            'and',
          )}
          .
        </>
      )}
    </p>
  );
}
