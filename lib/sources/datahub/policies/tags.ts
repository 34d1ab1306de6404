import type { BindingDef, ConditionDef } from '../../../model/definitions';
import { append, groupBy } from '../../../model/maps';
import { formatName, isWithin } from '../../../model/names';
import { SYSTEM_ALL } from '../../../model/state';
import { quote } from '../../../model/values';
import type { ObjectType } from '../../../model/vocabulary';
import type { TagMention, TagOnObject } from '../../inventory';
import { foldCase } from '../../../model/spellings';
import { tagOf } from '../labels';
import type { PlacedContext } from '../layout';
import { idOf } from '../urn';
import { Inexact, type Criterion } from './info';

interface Use extends TagOnObject {
  /** DataHub's id of the tag, if these files put it there. */
  readonly id?: string;
}

const textOf = ({ name, value }: Pick<Use, 'name' | 'value'>): string =>
  value === undefined ? name : `${name}=${value}`;

const overlap = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);

/** Finds where a binding would match more here than its `TAG` criterion does in DataHub. */
export class TagUses {
  /** By the tag's name here, in one letter case. */
  private readonly uses = new Map<string, Use[]>();

  constructor({ options, placements }: PlacedContext) {
    for (const { entity, path } of placements) {
      for (const { tag } of entity.aspects.globalTags?.tags ?? []) {
        const id = idOf('tag', tag) ?? '';
        const { name, value } = tagOf(id, '');
        const use = { id, name, value, fullName: formatName(path), isInherited: path.leaf === undefined };
        append(this.uses, foldCase(name), use);
      }
    }
    for (const use of options.known?.tags() ?? []) append(this.uses, foldCase(use.name), use);
  }

  /** The criterion's tags, of which any one must be on an object in these scopes. */
  exactly({ values }: Criterion, scopes: readonly string[] | undefined): TagMention[] {
    const tags = new Map(
      values.map((urn) => {
        const id = idOf('tag', urn);
        if (id === undefined) throw new Inexact(`${quote(urn)} is not the urn of a tag`);
        return [id, tagOf(id, '')];
      }),
    );
    const texts = new Set(Array.from(tags.values(), (tag) => foldCase(textOf(tag))));
    const isMeant = (use: Use): boolean =>
      !use.isInherited && (use.id === undefined ? texts.has(foldCase(textOf(use))) : tags.has(use.id));
    const folded = scopes?.map(foldCase);
    for (const [id, { name, value }] of tags) {
      if (foldCase(name) === SYSTEM_ALL.name) throw new Inexact(`its tag ${quote(id)} is on every object here`);
      const matches = (use: Use): boolean =>
        (value === undefined || foldCase(use.value ?? '') === foldCase(value)) &&
        (folded?.some((scope) => overlap(scope, foldCase(use.fullName))) ?? true);
      const wider = this.uses.get(foldCase(name))?.find((use) => !isMeant(use) && matches(use));
      if (!wider) continue;
      const where = quote(wider.fullName);
      throw new Inexact(
        wider.isInherited
          ? `its tag ${quote(id)} is on ${where}, and here all below that inherits it`
          : `its tag ${quote(id)} would here also match ${quote(wider.id ?? textOf(wider))} on ${where}`,
      );
    }
    return [...tags.values()];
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
  const byName = groupBy<string, TagMention>(first ?? [{ name: SYSTEM_ALL.name, place: '' }], ({ name }) => name);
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
