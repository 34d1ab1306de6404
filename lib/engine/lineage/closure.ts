import type { DataObject } from '../../model/state';
import type { Engine, Resource } from '../engine';
import { viewsReadBy } from './sources';

interface Visit<V> {
  readonly view: DataObject;
  readonly sources: Resource[];
  /** Its position among the open visits, and the lowest position of one that it leads back to. */
  readonly position: number;
  lowest: number;
  value: V;
}

/**
 * For each view, the union of a value over that view and all the views that it reads, at any depth. This is Tarjan's
 * algorithm without recursion: the views of a loop share one value, and each view is visited once, however it is reached.
 */
export class ViewClosure<V> {
  private readonly known = new Map<DataObject, V>();

  constructor(
    private readonly engine: Engine,
    private readonly own: (view: Resource) => V,
    private readonly union: (one: V, other: V) => V,
  ) {}

  of(start: Resource): V {
    return this.known.get(start.object) ?? this.search(start);
  }

  private search(start: Resource): V {
    const open: Visit<V>[] = [];
    const positions = new Map<DataObject, number>();
    const path: Visit<V>[] = [];
    const enter = (resource: Resource): Visit<V> => {
      const [view, position] = [resource.object, open.length];
      const sources = viewsReadBy(this.engine, view);
      const visit = { view, sources, position, lowest: position, value: this.own(resource) };
      positions.set(view, position);
      open.push(visit);
      path.push(visit);
      return visit;
    };

    const first = enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const source = visit.sources.pop();
      if (source) {
        const [value, position] = [this.known.get(source.object), positions.get(source.object)];
        if (value !== undefined) visit.value = this.union(visit.value, value);
        else if (position !== undefined) visit.lowest = Math.min(visit.lowest, position);
        else enter(source);
        continue;
      }
      path.pop();
      if (visit.lowest === visit.position)
        for (const { view } of open.splice(visit.position)) this.known.set(view, visit.value);
      const reader = path.at(-1);
      if (!reader) break;
      reader.lowest = Math.min(reader.lowest, visit.lowest);
      reader.value = this.union(reader.value, visit.value);
    }
    return first.value;
  }
}
