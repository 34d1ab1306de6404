import { tagsOfPolicy } from '../../engine';
import type { BindingDef, ConditionDef, SelectorDef } from '../../model/definitions';
import type { InputNode } from '../../model/input-node';
import type { Binding, Condition, Id, Policy, Selector, State, Tag } from '../../model/state';
import { compact, quote } from '../../model/values';
import type { Workspace } from '../workspace';
import { checkValue, findAnyTag } from './tags';

function resolveCondition(ws: Workspace, def: ConditionDef, node: InputNode): Condition | undefined {
  if (!node.at('operator').isValid) return undefined;
  if ('conditions' in def) {
    const conditions = def.conditions.flatMap(
      (inner, i) => resolveCondition(ws, inner, node.at('conditions', i)) ?? [],
    );
    return compact({ ...def, conditions });
  }
  const { attribute, ...rest } = def;
  const at = node.at('attribute');
  // The operator says whether `.values` ends it, so a tag's name may hold dots.
  const name = ('value' in def ? /^effectiveTags\.(.+)\.values$/s : /^effectiveTags\.(.+)$/s).exec(attribute)?.[1];
  if (name === undefined) {
    const form = `effectiveTags.TAG${'value' in def ? '.values' : ''}`;
    return at.fault(`The attribute of ${def.operator} is written ${quote(form)}, not ${quote(attribute)}.`);
  }
  const tag = findAnyTag(ws, name, at);
  if (tag && 'value' in def) checkValue(tag, def.value, node.at('value'));
  return tag && compact({ ...rest, tag: tag.id });
}

function resolveSelector(ws: Workspace, tag: Tag | undefined, def: SelectorDef, node: InputNode): Selector | undefined {
  if (def.type === 'TAG_VALUE' && tag) checkValue(tag, def.value, node.at('value'));
  if (def.type !== 'EXPRESSION') return compact(def);
  const expression = resolveCondition(ws, def.expression, node.at('expression'));
  return expression && compact({ ...def, expression });
}

export function resolveBinding(ws: Workspace, def: BindingDef, node: InputNode): Binding | undefined {
  const tag = findAnyTag(ws, def.tag, node.at('tag'));
  const selector = resolveSelector(ws, tag, def.selector ?? { type: 'ALL_VALUES' }, node.at('selector'));
  return tag && selector && compact({ tag: tag.id, selector, comment: def.comment });
}

export function resolveBindings(ws: Workspace, defs: readonly BindingDef[], node: InputNode): Binding[] {
  const bound = new Set<string>();
  return defs.flatMap((def, i) => {
    if (bound.has(def.tag)) {
      node
        .at(i, 'tag')
        .fault(
          `The policy is already bound to ${quote(def.tag)}. To match several values, use one EXPRESSION with ANY_OF.`,
        );
    }
    bound.add(def.tag);
    return resolveBinding(ws, def, node.at(i)) ?? [];
  });
}

export function policiesUsingTag(state: State, id: Id): Policy[] {
  return [...state.policies.byId.values()].filter((policy) => tagsOfPolicy(policy).includes(id));
}
