'use client';

import { Pause, Play, Plus, ScrollText } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { GuardedButton } from '@/components/authority/guarded-button';
import { useLacks } from '@/components/authority/lacks';
import { useConsole } from '@/components/console/context';
import { Listed, Rows, useUrlList } from '@/components/console/lists';
import { ConfirmButton } from '@/components/form/confirm';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import type { PolicyDef } from '@/lib/model/definitions';
import { POLICY_TYPES, type PolicyType } from '@/lib/model/vocabulary';
import { PolicyLine } from './badges';

const TYPES: Readonly<Record<PolicyType | 'all', string>> = {
  all: 'All',
  system_access_control: 'Allow and deny',
  system_row_filter: 'Row filters',
  system_column_mask: 'Masks',
  custom: 'Custom',
};

function Switch({ policy: { name, enabled } }: { policy: PolicyDef }): ReactNode {
  const verb = enabled ? 'Disable' : 'Enable';
  return (
    <ConfirmButton
      intent={{ to: 'policy.update', name }}
      label={verb}
      look="quiet"
      small
      icon={enabled ? Pause : Play}
      title={`${verb} ${name}?`}
      verb={verb}
      message={`${verb}d policy ${name}`}
      changes={[{ op: 'policy.update', name, value: { enabled: !enabled } }]}
    />
  );
}

export function Policies(): ReactNode {
  const { pathTo } = useConsole();
  const [{ type }, set] = useQueryStates({ type: parseAsStringLiteral(POLICY_TYPES), page: parseAsString });
  const query = useUrlList('policies', { type: type ?? undefined });
  const lacks = useLacks({ to: 'policy.create' });
  const create =
    lacks?.length === 0 ? (
      <ButtonLink look="primary" icon={Plus} href={pathTo('policies/edit')}>
        New policy
      </ButtonLink>
    ) : (
      <GuardedButton label="New policy" icon={Plus} lacks={lacks} />
    );
  const empty = (
    <Empty icon={ScrollText} title={type ? 'No policies of this type yet' : 'No policies yet'}>
      A policy says who may do what with the objects that carry a tag. Make a role and a tag first, then choose New
      policy.
    </Empty>
  );
  return (
    <Screen title="Policies" lead="Rules that hang on tags. Tag an object, and they follow." actions={create}>
      <Card>
        <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2">
          <Segmented
            label="Type"
            value={type ?? 'all'}
            options={TYPES}
            onChange={(next) => void set({ type: next === 'all' ? null : next, page: null })}
          />
          <SearchBox label="Search policies" className="w-60" of={query} />
        </div>
        <Listed query={query} empty={empty}>
          {(rows) => (
            <Rows>
              {rows.map((row) => (
                <PolicyLine key={row.definition.name} {...row}>
                  <Switch policy={row.definition} />
                </PolicyLine>
              ))}
            </Rows>
          )}
        </Listed>
      </Card>
    </Screen>
  );
}
