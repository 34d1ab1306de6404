/** Creating, changing and deleting tests and guardrails. Nothing refers to them, so they have names and no ids. */
import type { z } from 'zod';
import type { CheckKind } from '../../model/change';
import { GuardrailDef, TestDef } from '../../model/definitions';
import { notFound } from '../../model/nearest';
import type { InputNode } from '../../model/input-node';
import type { Guardrail, PolicyTest } from '../../model/state';
import { isEqual, quote } from '../../model/values';
import { pruneGuardrail } from '../cascade';
import { checksOf, definitionOf, describeThing } from '../edits';
import { resolveGuardrail } from '../resolve/guardrails';
import { resolveTest } from '../resolve/tests';
import type { Workspace } from '../workspace';
import { patched, type PatchChange } from './patch';

interface Checks {
  test: PolicyTest;
  guardrail: Guardrail;
}

interface Defs {
  test: TestDef;
  guardrail: GuardrailDef;
}

interface Handling<Check, Def> {
  readonly schema: z.ZodType<Def>;
  resolve(ws: Workspace, def: Def, node: InputNode): Check;
}

const KINDS: { readonly [K in CheckKind]: Handling<Checks[K], Defs[K]> } = {
  test: { schema: TestDef, resolve: (_ws, def, node) => resolveTest(def, node) },
  guardrail: { schema: GuardrailDef, resolve: resolveGuardrail },
};

const taken = (kind: CheckKind, name: string, node: InputNode): undefined =>
  node.at('name').fault(`There is already a ${kind} ${quote(name)}.`);

/** The whole list of a bundle. */
export function resolveChecks<K extends CheckKind>(
  ws: Workspace,
  kind: K,
  defs: readonly Defs[K][],
  node: InputNode,
): Checks[K][] {
  const names = new Set<string>();
  return defs.map((def, i) => {
    if (names.has(def.name)) taken(kind, def.name, node.at(i));
    names.add(def.name);
    return KINDS[kind].resolve(ws, def, node.at(i));
  });
}

type CheckChange<Def> = { value: Def } | (PatchChange & { name: string }) | { name: string };

export function changeCheck<K extends CheckKind>(
  ws: Workspace,
  kind: K,
  change: CheckChange<Defs[K]>,
  node: InputNode,
): void {
  const { schema, resolve } = KINDS[kind];
  const checks: readonly Checks[CheckKind][] = ws.head[`${kind}s`];
  const keep = (next: typeof checks): void => {
    if (!isEqual(next, checks)) ws.head = { ...ws.head, [`${kind}s`]: next };
  };
  const put = (at: number, def: Defs[K]): void => {
    const check = resolve(ws, def, node.at('value'));
    if (checks.some(({ name }, other) => name === def.name && other !== at)) taken(kind, def.name, node.at('value'));
    else keep(checks.toSpliced(at, 1, check));
  };
  if (!('name' in change)) return put(checks.length, change.value);

  const at = checks.findIndex(({ name }) => name === change.name);
  const current = checks[at];
  if (!current) {
    const known = checks.map(({ name }) => name);
    return node.at('name').fault(notFound(kind, change.name, known), 'missing');
  }
  if (!('value' in change)) return keep(checks.toSpliced(at, 1));

  const atStart = (): object | undefined => definitionOf(ws.base, kind, checksOf(ws.base, kind).get(current.name));
  const now = describeThing(ws.state, kind, 'except' in current ? pruneGuardrail(ws, current) : current);
  put(at, patched(schema, `the ${kind} ${quote(current.name)}`, { now, atStart }, change, node));
}
