import { engineOf, NOBODY, ObjectEvaluator, type ContextNode } from '../engine';
import { remember } from '../model/maps';
import type { DataObject, State } from '../model/state';
import { actionsOf, type Action } from '../model/vocabulary';
import { rightsOf, type Caller } from './authority';

/** Whether the API's listings hold an object: the caller has some action on it or below it, or has VIEW_ACCESS. */
export function listedFor(state: State, caller: Caller, at: number): (object: DataObject) => boolean {
  const { seesEveryone, user } = rightsOf(state, caller, at);
  const engine = engineOf(state);
  const person = user && engine.person(user.name, caller.activeRoles);
  if (seesEveryone || !person) return () => seesEveryone;

  const evaluator = new ObjectEvaluator(engine, person, at);
  /** The actions that a context allows before a leaf's columns count. Most leaves share their context with many others. */
  const candidates = new Map<ContextNode, Action[]>();
  function reaches(parent: ContextNode, object: DataObject): boolean {
    const context = parent.child(object);
    const actions = remember(candidates, context, () =>
      actionsOf(object.type).filter((action) => evaluator.access(context, action).allowed !== NOBODY),
    );
    if (actions.some((action) => evaluator.verdictOn(context, object, action).allowed !== NOBODY)) return true;
    for (const child of object.children.values()) if (reaches(context, child)) return true;
    return false;
  }
  return (object) => {
    const parent = engine.locate(object.fullName)?.context.parent;
    return parent !== undefined && reaches(parent, object);
  };
}
