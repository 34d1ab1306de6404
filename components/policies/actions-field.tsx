import type { ReactNode } from 'react';
import { useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { capital, lower } from '@/components/ui/format';
import { Checkbox, toggled } from '@/components/ui/inputs';
import { ACTION_WORDS, privilegeLabel } from '@/lib/model/labels';
import { actionsAt, heldAt, type Level, LEVELS, withLevel } from '@/lib/model/levels';
import { allInWords } from '@/lib/model/values';
import { type LeafType, type PolicyAction, type Privilege } from '@/lib/model/vocabulary';

const MANAGED: Partial<Record<PolicyAction, string>> = {
  EDIT_TAGS: 'tags',
  EDIT_OWNERS: 'owners',
  EDIT_METADATA: 'descriptions',
  EDIT_STRUCTURE: 'creating or dropping',
};

/** What a level stands for: exactly the actions that are held, or else those that ticking it would add. */
export function levelText(level: Level, types: readonly LeafType[], actions: readonly string[]): string {
  const [usual, held] = [actionsAt(level, types), heldAt(level, actions)];
  const words = (held.length > 0 ? held : usual).map((action) => {
    const { on } = ACTION_WORDS[action];
    return on ? `${lower(on)}s` : (MANAGED[action] ?? action);
  });
  const isPart = held.length > 0 && usual.some((action) => !held.includes(action));
  return capital(`${isPart ? 'only ' : ''}${allInWords(words)}`);
}

/** The plain phrase, and then the name that files and the API use. */
export function PrivilegeName({ of }: { of: Privilege }): ReactNode {
  return (
    <span className="min-w-0 text-xs leading-5">
      {capital(privilegeLabel(of))} <span className="name text-[11px] whitespace-nowrap text-faint">{of}</span>
    </span>
  );
}

export function ActionsField({ label, types }: { label: string; types: readonly LeafType[] }): ReactNode {
  const [actions, set] = useValue<PolicyAction[]>('content.actions');
  return (
    <Field path="content.actions" label={label} blank={actions.length === 0 && 'Tick at least one.'}>
      {() => (
        <div role="group" aria-label={label} className="space-y-2">
          <div className="grid grid-cols-3 gap-2">
            {LEVELS.map((level) => (
              <Checkbox
                key={level}
                className="rounded-md border px-2.5 py-2 has-checked:border-accent/50 has-checked:bg-accent/5"
                checked={heldAt(level, actions).length > 0}
                onChange={(on) => set(withLevel(actions, level, types, on))}
              >
                <span className="min-w-0">
                  <span className="font-medium">{level}</span>{' '}
                  <span className="block text-xs text-muted">{levelText(level, types, actions)}</span>
                </span>
              </Checkbox>
            ))}
          </div>
          <details>
            <summary className="w-fit cursor-pointer text-xs leading-6 text-muted hover:text-ink">
              Choose single actions
            </summary>
            <div className="mt-1 columns-[17rem] space-y-1 *:flex *:break-inside-avoid">
              {LEVELS.flatMap((level) => actionsAt(level)).map((action) => (
                <Checkbox
                  key={action}
                  checked={actions.includes(action)}
                  onChange={(on) => set(toggled(actions, action, on))}
                >
                  <PrivilegeName of={action} />
                </Checkbox>
              ))}
            </div>
          </details>
        </div>
      )}
    </Field>
  );
}
