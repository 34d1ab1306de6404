import { actionsAt } from '@/lib/model/levels';
import { SYSTEM_ALL } from '@/lib/model/state';
import type { LeafType } from '@/lib/model/vocabulary';
import { BLANK_BINDING, blankFor, type PolicyForm } from './draft';

const onValue = [{ ...BLANK_BINDING, selector: { type: 'TAG_VALUE', value: '' } as const }];
const everyone = { everyone: true };

/** Common policies for these types of object, with the names left to fill in. */
export function templatesFor(types: readonly LeafType[]): ReadonlyMap<string, PolicyForm> {
  const blank = blankFor(types);
  const from = (draft: Partial<PolicyForm>, content: Partial<PolicyForm['content']> = {}): PolicyForm => ({
    ...blank,
    ...draft,
    content: { ...blank.content, ...content },
  });
  const readAndWrite = [...actionsAt('Read', types), ...actionsAt('Write', types)];
  return new Map([
    ['Some people read what has a tag', blank],
    [
      'Nobody reads what has a tag value',
      from({ kind: 'DENY', bindings: onValue }, { subjects: everyone, actions: readAndWrite }),
    ],
    ['Mask tagged columns for everyone', from({ kind: 'MASK' }, { subjects: everyone })],
    ['A role sees only its region’s rows', from({ kind: 'FILTER' }, { filter: "region = 'EU'" })],
    [
      'Owners describe what they own',
      from(
        { bindings: [{ ...BLANK_BINDING, tag: SYSTEM_ALL.name }] },
        { actions: ['EDIT_METADATA'], subjects: { owners: [{ of: 'SELF' }] } },
      ),
    ],
  ]);
}
