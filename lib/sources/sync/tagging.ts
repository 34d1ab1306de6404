import { checkBare, checkValue } from '../../changes/resolve/tags';
import { tagUses } from '../../engine';
import { name as validName } from '../../model/definitions/fields';
import { formatFault } from '../../model/faults';
import { remember } from '../../model/maps';
import { InputNode } from '../../model/input-node';
import { type Id, nameOf, type State, type Tag } from '../../model/state';
import { walk } from '../../model/tree';
import { quote } from '../../model/values';
import type { TagMention } from '../inventory';
import type { NameResolver } from './names';
import type { SyncReport } from './report';
import { Spellings } from './spellings';
import type { DesiredState } from './desired-state';

function* valuesInUse(state: State): Generator<{ tag: Id; value?: string }> {
  for (const { bindings } of state.policies.byId.values()) yield* bindings.flatMap(tagUses);
  yield* state.guardrails;
  for (const object of walk(state.catalogs)) {
    for (const { tags } of [object, ...object.columns])
      for (const { tag, values } of tags) for (const value of values) yield { tag, value };
  }
}

/** Why the tag cannot be assigned so, in the words that a form would get. */
function faultOf(tag: Tag, value: string | undefined): string {
  const node = new InputNode();
  if (value === undefined) checkBare(tag, node);
  else checkValue(tag, value, node);
  return node.faults.map(formatFault).join('\n');
}

/** Turns the tags that a source mentions into ours, with values that they allow. */
export class Tagging {
  private readonly values = new Map<string, Spellings>();
  private readonly faults = new Map<string, string>();
  private hasReadUsedValues = false;

  constructor(
    private readonly state: State,
    private readonly names: NameResolver,
    private readonly report: SyncReport,
  ) {}

  wanted(desired: DesiredState, mention: TagMention, source: string, column?: string): void {
    const { place } = mention;
    const ref = this.names.tag(mention);
    const given = mention.value?.trim() ? mention.value : undefined;
    const detail = ref && given && this.value(ref, given, place);
    if (ref && (detail || !given) && this.isAllowed(ref, detail, place))
      desired.add({ list: 'tags', ref, detail, column }, source, place);
    else for (const tag of this.names.tagsLike(mention.name)) desired.hold(tag, column);
  }

  /** A value is known if the tag allows it by name, or else if a rule or an object uses it. */
  value(tag: string, value: string, place: string): string | undefined {
    if (!this.hasReadUsedValues) {
      for (const use of valuesInUse(this.state))
        if (use.value !== undefined) this.valuesOf(nameOf(this.state.tags, use.tag)).add(use.value);
      this.hasReadUsedValues = true;
    }
    const valid = this.report.checked(validName, value, `tag ${quote(tag)}`, place);
    if (!valid) return undefined;
    const known = this.valuesOf(tag);
    const isListed = this.state.tags.byName.get(tag)?.allowedValues !== undefined;
    return isListed && known.like(valid).length === 0 ? valid : known.resolve(valid, place);
  }

  private valuesOf(tag: string): Spellings {
    const label = (value: string): string => `value ${quote(value)} of the tag ${quote(tag)}`;
    return remember(
      this.values,
      tag,
      () => new Spellings(this.report, label, this.state.tags.byName.get(tag)?.allowedValues),
    );
  }

  private isAllowed(name: string, value: string | undefined, place: string): boolean {
    const tag = this.state.tags.byName.get(name);
    const fault = tag?.allowedValues && remember(this.faults, `${name}=${value ?? ''}`, () => faultOf(tag, value));
    if (fault) this.report.skip(place, fault);
    return !fault;
  }
}
