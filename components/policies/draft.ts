import type { BindingDef, MaskDef, PolicyDef, ScopeDef, SubjectsDef, SystemContentDef } from '@/lib/model/definitions';
import { describeScope } from '@/lib/model/describe';
import { actionsAt } from '@/lib/model/levels';
import { parseName } from '@/lib/model/names';
import { columnNamed, type RowCondition, type RowConditions } from '@/lib/model/row-conditions';
import { scopeName } from '@/lib/model/sentence';
import { compact } from '@/lib/model/values';
import type { LeafType, PolicyAction } from '@/lib/model/vocabulary';
import { fromTree, type JsonNode, toTree } from './json-tree';

export type PolicyKind = 'ALLOW' | 'DENY' | 'FILTER' | 'MASK' | 'CUSTOM';

export interface Builder {
  /** The conditions are on screen, not the SQL. */
  readonly isOpen: boolean;
  readonly rows: RowConditions;
}

/** The policy form's values. They hold the fields of every kind, so that changing the kind loses nothing typed. */
export interface PolicyForm {
  name: string;
  comment: string;
  enabled: boolean;
  kind: PolicyKind;
  content: {
    actions: PolicyAction[];
    filter: string;
    dimension: string;
    mask: MaskDef;
    subjects: SubjectsDef;
    except: SubjectsDef;
    /** A full name, or empty. */
    scope: string;
    validFrom: string;
    validUntil: string;
    supersedes: string[];
  };
  /** How the filter is shown. What is saved is `content.filter`, which an edit of the conditions writes anew. */
  builder: Builder;
  custom: JsonNode;
  /** Carried through unseen. */
  gravitino?: string;
  bindings: BindingDef[];
}

export const BLANK_BINDING: BindingDef = { tag: '', selector: { type: 'ALL_VALUES' } };

export const BLANK_ROW: RowCondition = { column: columnNamed(''), test: 'attribute', given: [] };
export const BLANK_ROWS: RowConditions = { join: 'and', conditions: [BLANK_ROW] };

const BLANK: PolicyForm = {
  name: '',
  comment: '',
  enabled: true,
  kind: 'ALLOW',
  content: {
    actions: [],
    filter: '',
    dimension: '',
    mask: 'HASH',
    subjects: {},
    except: {},
    scope: '',
    validFrom: '',
    validUntil: '',
    supersedes: [],
  },
  builder: { isOpen: true, rows: BLANK_ROWS },
  custom: toTree({}),
  bindings: [BLANK_BINDING],
};

/** A new policy, which reads these types of object. */
export const blankFor = (types: readonly LeafType[]): PolicyForm => ({
  ...BLANK,
  content: { ...BLANK.content, actions: actionsAt('Read', types) },
});

export function kindOf(policy: PolicyDef): PolicyKind {
  switch (policy.policyType) {
    case 'system_access_control':
    case 'access_control':
      return policy.content.effect ?? 'ALLOW';
    case 'system_row_filter':
      return 'FILTER';
    case 'system_column_mask':
      return 'MASK';
    case 'custom':
      return 'CUSTOM';
  }
}

/** Text that names no catalog, schema or leaf goes to the server as it is, to be refused there. */
export function scopeOf(name: string): ScopeDef {
  const parts = parseName(name);
  return typeof parts === 'string' || parts.column !== undefined ? { catalog: name } : describeScope(name);
}

export const attributeOf = (tag: string, valued: boolean): string => `effectiveTags.${tag}${valued ? '.values' : ''}`;

/** For a policy in its long form, as the server describes it. `rows`: its filter as conditions, if it has that form. */
export function toDraft(policy: PolicyDef, blank = BLANK, rows?: RowConditions): PolicyForm {
  const { name, comment = '', enabled = true, bindings = [] } = policy;
  const draft = { ...blank, name, comment, enabled, bindings, kind: kindOf(policy) };
  if (policy.policyType === 'custom')
    return {
      ...draft,
      custom: toTree(policy.content === undefined ? {} : policy.content),
      gravitino: policy.gravitino,
    };
  const { scope } = policy.content;
  const builder = draft.kind === 'FILTER' ? { isOpen: !!rows, rows: rows ?? BLANK_ROWS } : blank.builder;
  return { ...draft, builder, content: { ...blank.content, ...policy.content, scope: scope ? scopeName(scope) : '' } };
}

export function fromDraft({
  name,
  comment,
  enabled,
  kind,
  content,
  custom,
  gravitino,
  bindings,
}: PolicyForm): PolicyDef {
  const head = compact({ name, comment: comment || undefined, enabled, bindings });
  const { actions, filter, dimension, mask, subjects, except, scope, validFrom, validUntil, supersedes } = content;
  const shared: SystemContentDef = compact({
    subjects,
    except,
    scope: scope ? scopeOf(scope) : undefined,
    validFrom: validFrom || undefined,
    validUntil: validUntil || undefined,
    supersedes,
  });
  switch (kind) {
    case 'CUSTOM':
      return compact({ ...head, policyType: 'custom', content: fromTree(custom), gravitino });
    case 'FILTER':
      return {
        ...head,
        policyType: 'system_row_filter',
        content: compact({ ...shared, filter, dimension: dimension || undefined }),
      };
    case 'MASK':
      return { ...head, policyType: 'system_column_mask', content: { ...shared, mask } };
    case 'ALLOW':
    case 'DENY':
      return { ...head, policyType: 'system_access_control', content: { ...shared, actions, effect: kind } };
  }
}
