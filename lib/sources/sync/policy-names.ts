import type { BindingDef, PolicyDef, ScopeDef, SubjectsDef } from '../../model/definitions';
import { describeScope } from '../../model/describe';
import { parseName } from '../../model/names';
import { SYSTEM_ALL } from '../../model/state';
import { compact } from '../../model/values';
import type { SyncContext } from './context';
import type { Tree } from './tree';

/** A source's policy with our names for its people, tags and scope. It is undefined if one of them is skipped. */
export function inOurNames(
  { names, tagging }: SyncContext,
  tree: Tree,
  def: PolicyDef,
  place: string,
): PolicyDef | undefined {
  let isWhole = true;
  const needed = (name: string | undefined): string => {
    isWhole &&= name !== undefined;
    return name ?? '';
  };
  const people = (kind: 'user' | 'group' | 'role', list?: string[]): string[] | undefined =>
    list?.map((name) => needed(names.person(kind, { name, place })));
  const subjectsOf = (subjects?: SubjectsDef): SubjectsDef | undefined =>
    subjects &&
    compact({
      ...subjects,
      users: people('user', subjects.users),
      groups: people('group', subjects.groups),
      roles: people('role', subjects.roles),
      owners: subjects.owners?.map((entry) =>
        compact({ ...entry, types: entry.types?.map((type) => needed(names.ownerType(type, place))) }),
      ),
    });
  const scopeOf = (scope?: ScopeDef): ScopeDef | undefined => {
    const path = scope && parseName([scope.catalog, scope.schema, scope.table].filter(Boolean).join('.'));
    if (typeof path !== 'object') return scope;
    const fullName = needed(tree.spell(path, place)?.at(-1)?.fullName);
    return fullName ? describeScope(fullName) : scope;
  };
  const bindingOf = (binding: BindingDef): BindingDef => {
    if (binding.tag === SYSTEM_ALL.name) return binding;
    const { selector } = binding;
    const tag = needed(names.tag({ name: binding.tag, place }));
    if (selector?.type !== 'TAG_VALUE') return { ...binding, tag };
    return { ...binding, tag, selector: { ...selector, value: needed(tagging.value(tag, selector.value, place)) } };
  };

  const name = needed(names.spell('policy', { name: def.name, place }));
  const head = { ...def, name, enabled: def.enabled ?? true, bindings: def.bindings?.map(bindingOf) };
  if (def.policyType === 'custom') return isWhole ? head : undefined;
  const { subjects, except, scope } = def.content;
  const content = compact({
    ...def.content,
    subjects: subjectsOf(subjects),
    except: subjectsOf(except),
    scope: scopeOf(scope),
  });
  return isWhole ? ({ ...head, content } as PolicyDef) : undefined;
}
