import type { DataObject, Objects } from '../../model/state';

/** The tree of objects while it is being changed. Each map on the way to a change is copied once. */
export class MutableTree {
  private readonly copies = new Set<Objects>();

  constructor(public catalogs: Objects) {}

  /** `ancestors` runs from the catalog down to the parent. Only their names are used. */
  put(ancestors: readonly DataObject[], object: DataObject): void {
    this.writableBelow(ancestors).set(object.fullName, object);
  }

  remove(ancestors: readonly DataObject[], object: DataObject): void {
    this.writableBelow(ancestors).delete(object.fullName);
  }

  /** The tree as it is now, which later changes leave alone. */
  snapshot(): { readonly catalogs: Objects } {
    this.copies.clear();
    return { catalogs: this.catalogs };
  }

  /** Puts in each object's place what `edit` gives for it, which has the same name and children. */
  editAll(edit: (object: DataObject) => DataObject, objects = this.catalogs, ancestors: DataObject[] = []): void {
    for (const object of objects.values()) {
      const edited = edit(object);
      if (edited !== object) this.put(ancestors, edited);
      if (object.children.size > 0) this.editAll(edit, object.children, [...ancestors, object]);
    }
  }

  private writableBelow(ancestors: readonly DataObject[]): Map<string, DataObject> {
    let level = this.writable(this.catalogs);
    this.catalogs = level;
    for (const { fullName } of ancestors) {
      const parent = level.get(fullName);
      if (!parent) throw new Error(`The ancestor ${fullName} does not exist.`);
      const children = this.writable(parent.children);
      if (children !== parent.children) level.set(fullName, { ...parent, children });
      level = children;
    }
    return level;
  }

  private writable(objects: Objects): Map<string, DataObject> {
    if (this.copies.has(objects)) return objects as Map<string, DataObject>;
    const copy = new Map(objects);
    this.copies.add(copy);
    return copy;
  }
}
