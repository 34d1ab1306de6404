import type { GuardrailDef } from '../../model/definitions';
import type { InputNode } from '../../model/input-node';
import { SYSTEM_ALL, type Guardrail, type Id, type State } from '../../model/state';
import { tagsCompared } from '../../model/subjects';
import { compact } from '../../model/values';
import type { Workspace } from '../workspace';
import { resolveScope } from './policies';
import { resolveSubjects } from './subjects';
import { checkValue, findAnyTag } from './tags';

export function resolveGuardrail(ws: Workspace, def: GuardrailDef, node: InputNode): Guardrail {
  const { name, comment, value } = def;
  const tag = findAnyTag(ws, def.tag, node.at('tag'));
  if (tag && value !== undefined) checkValue(tag, value, node.at('value'));
  return compact({
    name,
    comment,
    // An unknown tag is a fault already. With a placeholder, later changes still find the guardrail.
    tag: (tag ?? SYSTEM_ALL).id,
    value: tag && value,
    except: resolveSubjects(ws, def.except ?? {}, node.at('except')),
    scope: def.scope && resolveScope(def.scope, node.at('scope')),
  });
}

export const guardrailsOnTag = ({ guardrails }: Pick<State, 'guardrails'>, id: Id): Guardrail[] =>
  guardrails.filter(({ tag, except }) => tag === id || tagsCompared(except).includes(id));
