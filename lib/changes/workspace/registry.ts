import type { Entity, Id, Registry } from '../../model/state';
import { isEqual } from '../../model/values';

/** A registry that is being changed. It copies its maps at the first real change, and never again. */
export class MutableRegistry<T extends Entity> {
  edits = 0;
  private copy?: { byId: Map<Id, T>; byName: Map<string, T> };

  constructor(private readonly base: Registry<T>) {}

  get registry(): Registry<T> {
    return this.copy ?? this.base;
  }

  put(entity: T): void {
    const current = this.registry.byId.get(entity.id);
    if (isEqual(current, entity)) return;
    const { byId, byName } = this.writable();
    if (current && current.name !== entity.name) byName.delete(current.name);
    byId.set(entity.id, entity);
    byName.set(entity.name, entity);
  }

  remove(entity: T): void {
    const { byId, byName } = this.writable();
    byId.delete(entity.id);
    byName.delete(entity.name);
  }

  private writable(): { byId: Map<Id, T>; byName: Map<string, T> } {
    this.edits++;
    return (this.copy ??= { byId: new Map(this.base.byId), byName: new Map(this.base.byName) });
  }
}
