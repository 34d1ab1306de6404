import { append } from '../../../engine';
import type { BindingDef, ConditionDef } from '../../../model/definitions';
import { formatName, isWithin } from '../../../model/names';
import { quote } from '../../../model/values';
import type { ObjectType } from '../../../model/vocabulary';
import type { TagMention } from '../../inventory';
import { foldCase } from '../../spellings';
import { tagOf } from '../labels';
import type { Layout } from '../layout';
import type { Reading } from '../reading';
import { idOf } from '../urn';
import { Inexact, type Criterion } from './info';

/** A tag on an object. */
interface Use {
  /** DataHub's, if these files put it there. */
  readonly id?: string;
  readonly value?: string;
  readonly fullName: string;
  readonly isInherited: boolean;
}

/** Finds where a binding would match more here than its `TAG` criterion does in DataHub. */
export class TagUses {
  /** By the tag's name here, in one letter case. */
  private readonly uses = new Map<string, Use[]>();

  constructor({ options }: Reading, { spots }: Layout) {
    const add = (name: string, use: Use): void => {
      append(this.uses, foldCase(name), use);
    };
    for (const { entity, path } of spots) {
      for (const { tag } of entity.aspects.globalTags?.tags ?? []) {
        const id = idOf('tag', tag) ?? '';
        const { name, value } = tagOf(id, '');
        add(name, { id, value, fullName: formatName(path), isInherited: path.leaf === undefined });
      }
    }
    for (const { name, ...use } of options.known?.inheritedTags() ?? []) add(name, { ...use, isInherited: true });
  }

  /** The criterion's tags, of which any one must be on an object in these scopes. */
  exactly({ values }: Criterion, scopes: readonly string[] | undefined): TagMention[] {
    const ids = new Set(
      values.map((urn) => {
        const id = idOf('tag', urn);
        if (id === undefined) throw new Inexact(`${quote(urn)} is not the urn of a tag`);
        return id;
      }),
    );
    const touches = ({ fullName }: Use): boolean =>
      !scopes ||
      scopes.some((scope) =>
        [scope, fullName].map(foldCase).some((name, i, both) => isWithin(name, both[1 - i] ?? '')),
      );
    return [...ids].map((id) => {
      const tag = tagOf(id, '');
      if (foldCase(tag.name) === 'system_all') throw new Inexact(`its tag ${quote(id)} is on every object here`);
      const fits = ({ value }: Use): boolean =>
        tag.value === undefined || foldCase(value ?? '') === foldCase(tag.value);
      const wider = this.uses
        .get(foldCase(tag.name))
        ?.find((use) => (use.isInherited || !ids.has(use.id ?? '')) && fits(use) && touches(use));
      if (!wider) return tag;
      const where = quote(wider.fullName);
      throw new Inexact(
        wider.isInherited
          ? `its tag ${quote(id)} is on ${where}, and here all below that inherits it`
          : `its tag ${quote(id)} would here also match ${quote(wider.id)} on ${where}`,
      );
    });
  }
}

const conditionOf = ({ name, value }: TagMention): ConditionDef =>
  value === undefined
    ? { attribute: `effectiveTags.${name}`, operator: 'EXISTS' }
    : { attribute: `effectiveTags.${name}.values`, operator: 'CONTAINS', value };

const anyOf = (tags: readonly TagMention[]): ConditionDef => ({
  operator: 'ANY_OF',
  conditions: tags.map(conditionOf),
});

/** Bindings for objects of `type`, if one is given, that have a tag of each list. */
export function bindingsOf([first, ...others]: readonly TagMention[][], type?: ObjectType): BindingDef[] {
  const ofType = type && ({ type: 'OBJECT_TYPE', value: type } as const);
  const byName = new Map<string, TagMention[]>();
  for (const tag of first ?? [{ name: 'system_all', place: '' }]) append(byName, tag.name, tag);
  return Array.from(byName, ([tag, mentions]): BindingDef => {
    const valued = mentions.some(({ value }) => value === undefined) ? [] : mentions;
    if (valued.length === 0 && others.length === 0) return ofType ? { tag, selector: ofType } : { tag };
    if (ofType)
      throw new Inexact("a selector cannot test an object's type together with a tag's value or a second tag");
    const value = valued.length === 1 && others.length === 0 ? valued[0]?.value : undefined;
    if (value !== undefined) return { tag, selector: { type: 'TAG_VALUE', value } };
    const conditions = [valued, ...others].filter((tags) => tags.length > 0).map(anyOf);
    return { tag, selector: { type: 'EXPRESSION', expression: { operator: 'ALL_OF', conditions } } };
  });
}
