import { actionsAt } from '@/lib/model/levels';
import { columnNamed, type RowCondition, sqlOfConditions } from '@/lib/model/row-conditions';
import { EMAIL_DOMAIN } from '@/lib/model/sentence';
import { SYSTEM_ALL } from '@/lib/model/state';
import type { LeafType } from '@/lib/model/vocabulary';
import type { TemplateNames } from '@/lib/services/policies/starts';
import { BLANK_BINDING, blankFor, type PolicyForm } from './draft';

const onValue = [{ ...BLANK_BINDING, selector: { type: 'TAG_VALUE', value: '' } as const }];
const everyone = { everyone: true };

/** Common policies for these types of object, with the names that cannot be guessed left to fill in. */
export function templatesFor(types: readonly LeafType[], names: TemplateNames): ReadonlyMap<string, PolicyForm> {
  const blank = blankFor(types);
  const from = (draft: Partial<PolicyForm>, content: Partial<PolicyForm['content']> = {}): PolicyForm => ({
    ...blank,
    ...draft,
    content: { ...blank.content, ...content },
  });
  const filter = (name: string, dimension: string, condition: RowCondition): PolicyForm => {
    const rows = { join: 'and', conditions: [condition] } as const;
    return from(
      { name, kind: 'FILTER', builder: { isOpen: true, rows } },
      { subjects: everyone, filter: sqlOfConditions(rows), dimension },
    );
  };
  const { regionTag, domainTag = '', email, dimensions } = names;
  const region = regionTag === undefined ? columnNamed('region') : { tag: regionTag };
  const onEmail =
    email?.value === undefined ? BLANK_BINDING.selector : ({ type: 'TAG_VALUE', value: email.value } as const);
  const readAndWrite = [...actionsAt('Read', types), ...actionsAt('Write', types)];
  return new Map([
    ['Some people read what has a tag', blank],
    [
      'Nobody reads what has a tag value',
      from({ kind: 'DENY', bindings: onValue }, { subjects: everyone, actions: readAndWrite }),
    ],
    ['Mask tagged columns for everyone', from({ kind: 'MASK' }, { subjects: everyone })],
    [
      'Own regions: people see their regions’ rows',
      filter('own_regions', dimensions.region, { column: region, test: 'attribute', given: ['region'] }),
    ],
    [
      'Own domain: people read their department’s tables',
      from(
        { name: 'own_domain', bindings: [{ ...BLANK_BINDING, tag: domainTag }] },
        { subjects: { matching: [{ attributes: [{ name: 'department', tag: domainTag }] }] } },
      ),
    ],
    [
      'EU only: keep the EU’s rows',
      filter('eu_only', dimensions.privacy, { column: region, test: 'in', given: ['EU'] }),
    ],
    [
      'Last 90 days: keep recent rows',
      filter('last_90_days', dimensions.age, { column: columnNamed(''), test: 'recent', given: ['90'] }),
    ],
    [
      'E-mail domain only: mask the rest of an address',
      from(
        { name: 'email_domain_only', kind: 'MASK', bindings: [{ tag: email?.tag ?? '', selector: onEmail }] },
        { subjects: everyone, mask: { expression: EMAIL_DOMAIN } },
      ),
    ],
    [
      'Owners describe what they own',
      from(
        { bindings: [{ ...BLANK_BINDING, tag: SYSTEM_ALL.name }] },
        { actions: ['EDIT_METADATA'], subjects: { owners: [{ of: 'SELF' }] } },
      ),
    ],
  ]);
}
