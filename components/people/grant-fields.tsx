import { type ReactNode, useState } from 'react';
import { NamePicker } from '@/components/console/pickers';
import { useView } from '@/components/console/use-view';
import { CommentField, useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { levelText, PrivilegeName } from '@/components/policies/actions-field';
import { capital } from '@/components/ui/format';
import { Checkbox } from '@/components/ui/inputs';
import type { GrantDef } from '@/lib/model/definitions';
import { actionsAt, LEVELS } from '@/lib/model/levels';
import {
  ACTIONS,
  actionsOf,
  type GrantType,
  isLeafType,
  type LeafType,
  type Privilege,
  PRIVILEGES,
  TRAVERSAL_PRIVILEGES,
} from '@/lib/model/vocabulary';
import type { Ref } from '@/lib/services/refs';

/** The privileges that can have an effect on each type. */
function privilegesFor(type: GrantType): readonly Privilege[] {
  if (type === 'METALAKE') return PRIVILEGES;
  if (type === 'TAG' || type === 'POLICY') return [`APPLY_${type}`];
  if (type === 'CATALOG') return ['USE_CATALOG', 'USE_SCHEMA', ...ACTIONS];
  return type === 'SCHEMA' ? ['USE_SCHEMA', ...ACTIONS] : actionsOf(type);
}

const typeOf = ({ kind, type }: Ref): GrantType => (kind === 'object' ? type : kind.toUpperCase()) as GrantType;

interface PrivilegeSet {
  readonly name: string;
  /** Any of these ticks it, and unticking it takes them all. */
  readonly all: readonly Privilege[];
  /** Ticking it gives these. */
  readonly usual: readonly Privilege[];
}

/** Enter, Read, Write and Manage, as far as each fits what the grant is on. */
function levelsFor(grant: GrantDef, existing: readonly LeafType[]): (PrivilegeSet & { text: string })[] {
  const { type, allow = [], deny = [] } = grant;
  const held = [...allow, ...deny];
  const types = isLeafType(type) ? [type] : existing;
  const fitting = (list: readonly Privilege[]): Privilege[] =>
    list.filter((each) => privilegesFor(type).includes(each));
  const entering = fitting(TRAVERSAL_PRIVILEGES);
  const entered = entering.filter((each) => held.includes(each));
  const places = (entered.length > 0 ? entered : entering).map((each) =>
    each === 'USE_CATALOG' ? 'catalogs' : 'schemas',
  );
  const only = entered.length > 0 && entered.length < entering.length ? 'only ' : '';
  return [
    {
      name: 'Enter',
      all: entering,
      usual: entering,
      text: capital(`${only}${places.join(' and ')}. By itself, that shows no data`),
    },
    ...LEVELS.map((level) => ({
      name: level,
      all: fitting(actionsAt(level)),
      usual: fitting(actionsAt(level, types)),
      text: levelText(level, types, held),
    })),
  ].filter(({ usual }) => usual.length > 0);
}

/** Allow and Deny for some privileges. Ticking one unticks the other. */
function EffectRow({ name, all, usual, children }: PrivilegeSet & { children: ReactNode }): ReactNode {
  const [grant, set] = useValue<GrantDef>('grant');
  const others = (list: Privilege[] = []): Privilege[] => list.filter((each) => !all.includes(each));
  const tick = (side: 'allow' | 'deny', on: boolean): void => {
    const cleared = on ? { ...grant, allow: others(grant.allow), deny: others(grant.deny) } : grant;
    set({ ...cleared, [side]: [...others(grant[side]), ...(on ? usual : [])] });
  };
  return (
    <div className="flex min-h-7 items-center gap-3 border-b">
      <span className="flex min-w-0 flex-1">{children}</span>
      {(['allow', 'deny'] as const).map((side) => (
        <Checkbox
          key={side}
          aria-label={`${capital(side)} ${name}`}
          className="text-xs leading-5 text-muted"
          checked={all.some((each) => grant[side]?.includes(each))}
          onChange={(on) => tick(side, on)}
        >
          {capital(side)}
        </Checkbox>
      ))}
    </div>
  );
}

export function GrantFields({ commented }: { commented: boolean }): ReactNode {
  const [grant, set] = useValue<GrantDef>('grant');
  const { type, allow = [], deny = [] } = grant;
  const types = useView('leafTypes', {}).data ?? ['TABLE', 'VIEW'];
  const levels = levelsFor(grant, types);
  const [startsOpen] = useState([...allow, ...deny].some((each) => !levels.some(({ all }) => all.includes(each))));
  const moveTo = (next: GrantType, fullName?: string): void => {
    const fitting = (list: Privilege[]): Privilege[] =>
      list.filter((privilege) => privilegesFor(next).includes(privilege));
    set({ ...grant, type: next, fullName, allow: fitting(allow), deny: fitting(deny) });
  };
  return (
    <>
      <Field
        path="grants"
        label="On"
        hint="A grant reaches everything below. To read a table, people must also be able to enter its catalog and schema."
      >
        {(control) => (
          <NamePicker
            {...control}
            kinds={['object', 'tag', 'policy']}
            placeholder="The whole metalake"
            value={type === 'METALAKE' ? undefined : grant.fullName}
            onPick={(ref) => moveTo(typeOf(ref), ref.name)}
            onClear={() => moveTo('METALAKE')}
          />
        )}
      </Field>
      {levels.length > 0 && (
        <div role="group" aria-label="Levels">
          {levels.map(({ name, all, usual, text }) => (
            <EffectRow key={name} name={name} all={all} usual={usual}>
              <span className="min-w-0 py-1.5">
                <span className="font-medium">{name}</span>
                <span className="block text-xs text-muted">{text}</span>
              </span>
            </EffectRow>
          ))}
        </div>
      )}
      <details open={levels.length === 0 || startsOpen}>
        <summary className="w-fit cursor-pointer text-xs leading-6 text-muted hover:text-ink">
          Choose single privileges{type === 'METALAKE' && ', such as managing users or tags'}
        </summary>
        {[...new Set([...privilegesFor(type), ...allow, ...deny])].map((privilege) => (
          <EffectRow key={privilege} name={privilege} all={[privilege]} usual={[privilege]}>
            <PrivilegeName of={privilege} />
          </EffectRow>
        ))}
      </details>
      {commented && <CommentField name="grant.comment" />}
    </>
  );
}
