/** The rules that span several things. They are checked once, on what a whole list of changes leaves. */
import { tagUses } from '../engine';
import { columnName } from '../model/names';
import type { InputNode } from '../model/input-node';
import { nameOf, type Assignment, type Id, type Policy, type Tag } from '../model/state';
import { walk } from '../model/tree';
import { distinct, listed, quote } from '../model/values';
import { carriersBelow, carries } from './resolve/locks';
import { allowsValue, needsValue } from './resolve/tags';
import type { Workspace } from './workspace';

export function checkInvariants(ws: Workspace): void {
  const { byId } = ws.tables.tag.registry;
  checkAllowedValues(ws);
  for (const [id, node] of ws.lockedTags) {
    const tag = byId.get(id);
    if (tag?.locked) checkNewLock(ws, tag, node);
  }
  if (ws.writtenPolicies.size === 0) return;
  checkSupersedes(ws);
  checkLoops(ws);
}

function checkAllowedValues(ws: Workspace): void {
  if (ws.revaluedTags.size === 0) return;
  const { tags, policies, catalogs } = ws.state;
  const broken = new Map(Array.from(ws.revaluedTags.keys(), (id) => [id, [] as string[]]));
  const check = ({ tag: id, values }: Assignment, what: () => string): void => {
    const tag = broken.has(id) ? tags.byId.get(id) : undefined;
    if (!tag || (values.length > 0 ? values.every((value) => allowsValue(tag, value)) : !needsValue(tag))) return;
    broken.get(id)?.push(`${what()} (${values.map(quote).join(', ') || 'no value'})`);
  };
  for (const policy of policies.byId.values()) {
    for (const { tag, value } of policy.bindings.flatMap(tagUses)) {
      if (value !== undefined)
        check({ tag, values: [value] }, () => `the selector of the policy ${quote(policy.name)}`);
    }
  }
  for (const { name, tag, value } of ws.head.guardrails) {
    if (value !== undefined) check({ tag, values: [value] }, () => `the guardrail ${quote(name)}`);
  }
  for (const object of walk(catalogs)) {
    for (const assignment of object.tags) check(assignment, () => quote(object.fullName));
    for (const { name, tags: own } of object.columns) {
      for (const assignment of own) check(assignment, () => quote(columnName(object.fullName, name)));
    }
  }
  for (const [id, uses] of broken) {
    if (uses.length > 0)
      ws.revaluedTags
        .get(id)
        ?.fault(`These values for ${quote(nameOf(tags, id))} would break ${listed(distinct(uses))}.`);
  }
}

function checkNewLock(ws: Workspace, tag: Tag, node: InputNode): void {
  const pairs = [...walk(ws.tree.catalogs)]
    .filter((object) => carries(object, tag.id))
    .flatMap((object) =>
      carriersBelow(object, tag.id).map((inner) => `${quote(inner)} under ${quote(object.fullName)}`),
    );
  if (pairs.length > 0)
    node.fault(`The tag ${quote(tag.name)} cannot be locked while it stands twice on a chain: ${listed(pairs)}.`);
}

const supersededBy = (policy: Policy | undefined): readonly Id[] =>
  policy && policy.type !== 'custom' ? policy.supersedes : [];

function checkSupersedes(ws: Workspace): void {
  const { byId } = ws.tables.policy.registry;
  for (const policy of byId.values()) {
    for (const id of supersededBy(policy)) {
      const other = byId.get(id);
      if (!other || other === policy || ws.withInvalidType.has(id) || ws.withInvalidType.has(policy.id)) continue;
      const own = ws.writtenPolicies.get(policy.id)?.at('content', 'supersedes');
      const theirs = ws.writtenPolicies.get(id);
      const refusal = `The policy ${quote(policy.name)} cannot supersede ${quote(other.name)}`;
      if (policy.type !== other.type) {
        (own ?? theirs?.at('policyType'))?.fault(`${refusal}: one is ${policy.type} and the other ${other.type}.`);
      } else if ('effect' in policy && 'effect' in other && policy.effect === other.effect) {
        (own ?? theirs?.at('content', 'effect'))?.fault(
          `${refusal}: both are ${policy.effect}, and it takes the opposite effect.`,
        );
      }
    }
  }
}

/** Depth first, with a stack of its own, as a chain of policies can be long. */
function checkLoops(ws: Workspace): void {
  const { registry } = ws.tables.policy;
  const open = new Set<Id>();
  const done = new Set<Id>();
  const stack: { id: Id; next: Id[] }[] = [];
  const enter = (id: Id): void => {
    if (done.has(id)) return;
    open.add(id);
    stack.push({ id, next: [...supersededBy(registry.byId.get(id))] });
  };
  for (const start of ws.writtenPolicies.keys()) {
    enter(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const id = top.next.pop();
      if (id === undefined) {
        stack.pop();
        open.delete(top.id);
        done.add(top.id);
      } else if (!open.has(id)) enter(id);
      else {
        const loop = [...open].slice([...open].indexOf(id));
        const names = [...loop, id].map((member) => quote(nameOf(registry, member)));
        const node = ws.writtenPolicies.get(loop.find((member) => ws.writtenPolicies.has(member)) ?? start);
        node
          ?.at('content', 'supersedes')
          .fault(`Policies cannot supersede one another in a loop: ${names.join(' → ')}.`);
      }
    }
  }
}
