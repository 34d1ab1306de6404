import { SYSTEM_ALL } from '@/lib/model/state';
import { BLANK, BLANK_BINDING, type PolicyForm } from './draft';

const from = (draft: Partial<PolicyForm>, content: Partial<PolicyForm['content']> = {}): PolicyForm => ({
  ...BLANK,
  ...draft,
  content: { ...BLANK.content, ...content },
});

const onValue = [{ ...BLANK_BINDING, selector: { type: 'TAG_VALUE', value: '' } as const }];
const everyone = { everyone: true };

/** Common policies, with the names left to fill in. */
export const TEMPLATES: ReadonlyMap<string, PolicyForm> = new Map([
  ['A role reads what has a tag', from({}, { actions: ['SELECT_TABLE', 'SELECT_VIEW'] })],
  [
    'Nobody reads what has a tag value',
    from(
      { kind: 'DENY', bindings: onValue },
      { subjects: everyone, actions: ['SELECT_TABLE', 'MODIFY_TABLE', 'SELECT_VIEW'] },
    ),
  ],
  ['Hash tagged columns for everyone', from({ kind: 'MASK' }, { subjects: everyone })],
  ['A role sees only its region’s rows', from({ kind: 'FILTER' }, { filter: "region = 'EU'" })],
  [
    'Owners describe what they own',
    from(
      { bindings: [{ ...BLANK_BINDING, tag: SYSTEM_ALL.name }] },
      { actions: ['EDIT_METADATA'], subjects: { owners: [{ of: 'SELF' }] } },
    ),
  ],
]);
