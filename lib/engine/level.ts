import type { Objects, State } from '../model/state';
import { engineOf } from './engine';
import type { ContextNode, ResourceAttributes, ResourceContext } from './resource-context';

/** The objects directly below one node, in one state. */
export interface Siblings {
  readonly node: ContextNode;
  readonly children: Objects;
}

type Container = ResourceAttributes & { readonly children: Objects };

export const sameList = (a: readonly unknown[], b: readonly unknown[]): boolean => a === b || a.length + b.length === 0;

/** Whether the children of two versions of an object inherit the same. It may give a false negative. */
export const sameAttributes = (a: ResourceAttributes, b: ResourceAttributes): boolean =>
  a.type === b.type && sameList(a.tags, b.tags) && sameList(a.owners, b.owners) && sameList(a.in, b.in);

/** The children of the metalake, a catalog or a schema in two states. Plans and the authority check both walk by these. */
export class Level {
  private constructor(
    readonly before: Siblings,
    readonly after: Siblings,
    /** Whether they inherit the same in both states, so that only a changed rule can tell a shared child apart. */
    readonly isSame: boolean,
  ) {}

  static top(before: State, after: State): Level {
    const catalogsOf = (state: State): Siblings => ({ node: engineOf(state).root, children: state.catalogs });
    return new Level(catalogsOf(before), catalogsOf(after), true);
  }

  contextsOf(old: ResourceAttributes, now: ResourceAttributes): [ResourceContext, ResourceContext] {
    return [this.before.node.child(old), this.after.node.child(now)];
  }

  /** The level below one child. `addsSame` says whether its two versions add the same to what is inherited. */
  below(old: Container, now: Container, addsSame: boolean): Level {
    const [was, is] = this.contextsOf(old, now);
    return new Level(
      { node: was, children: old.children },
      { node: is, children: now.children },
      this.isSame && addsSame,
    );
  }
}
