import { Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { NameLink, TagChip } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { ConfirmButton } from '@/components/form/confirm';
import { Nothing } from '@/components/ui/card';
import { moment, number } from '@/components/ui/format';
import { actionsColumn, type TableColumn } from '@/components/ui/table';
import type { PolicyDef, SubjectsDef } from '@/lib/model/definitions';
import type { ListedPolicy, ReachRow } from '@/lib/services/policies/listing';
import { PolicySummary } from './badges';
import { kindOf } from './draft';
import { matchedText } from './matches';

/** The heads share it, and keep their own alignment. */
const CELL = '[td&]:py-2.5 [td&]:align-top';

/** For what is around the table. On a narrow screen a policy's sentence takes a line, and its other cells the next. */
export const TWO_LINES =
  'max-xl:[&_table]:min-w-189 max-xl:[&_td]:h-auto max-xl:[&_th]:content-center max-xl:[&_tr]:flex max-xl:[&_tr]:flex-wrap';

function Switch({ policy: { name, enabled } }: { policy: PolicyDef }): ReactNode {
  const verb = enabled ? 'Disable' : 'Enable';
  return (
    <ConfirmButton
      intent={{ to: 'policy.update', name }}
      label={`${verb} ${name}`}
      iconOnly
      icon={enabled ? Pause : Play}
      title={`${verb} ${name}?`}
      verb={verb}
      message={`${verb}d policy ${name}`}
      changes={[{ op: 'policy.update', name, value: { enabled: !enabled } }]}
    />
  );
}

/** The first of some things, which is the one that the column sorts by. */
function First({ of: [first, ...rest] }: { of: readonly ReactNode[] }): ReactNode {
  return (
    <>
      {first ?? <Nothing />}
      {rest.length > 0 && <span className="block text-xs text-muted">and {number(rest.length)} more</span>}
    </>
  );
}

const subjectsIn = ({ everyone, owners = [], matching = [], ...named }: SubjectsDef = {}): ReactNode[] =>
  everyone
    ? ['Everyone']
    : [
        ...(['role', 'group', 'user'] as const).flatMap((kind) =>
          (named[`${kind}s`] ?? []).map((name) => <NameLink key={name} to={{ kind, name }} />),
        ),
        ...owners.map(() => 'Owners'),
        ...matching.map(({ attributes: [first] = [] }) =>
          first ? `People by ${first.name}` : 'People by role or group',
        ),
      ];

/** The columns for one page of policies. Their reach comes later, into cells whose size does not depend on it. */
export function usePolicyColumns(rows: readonly ListedPolicy[] | undefined): (TableColumn<ListedPolicy> | false)[] {
  const { viewer } = useConsole();
  const policies = rows?.map(({ definition }) => definition.name);
  const { data, isPlaceholderData } = useView('policyReaches', policies?.length ? { policies } : undefined, {
    background: true,
    prefetch: false,
  });
  const reachCell = (name: string, width: string, draw: (reach: ReachRow) => ReactNode): ReactNode => {
    const found = data?.find((row) => row.name === name);
    const none = data && !isPlaceholderData && <Nothing>–</Nothing>;
    return <div className={`h-10 leading-5 tabular-nums ${width}`}>{found ? draw(found) : none}</div>;
  };
  return [
    {
      head: 'Policy',
      sort: 'name',
      className: `${CELL} max-xl:[td&]:w-full max-xl:[td&]:pr-4 max-xl:[td&]:pb-0 max-xl:[th&]:w-22`,
      cell: (row) => <PolicySummary {...row} />,
    },
    {
      head: 'Tag',
      sort: 'tag',
      className: `w-36 ${CELL} max-xl:[td&]:ml-22`,
      cell: ({ definition: { bindings = [] } }) => (
        <First
          of={bindings.map(({ tag }) => (
            <TagChip key={tag} tag={tag} values={[]} />
          ))}
        />
      ),
    },
    {
      head: 'For',
      sort: 'subject',
      className: `w-36 ${CELL}`,
      cell: ({ definition }) => (
        <First of={definition.policyType === 'custom' ? [] : subjectsIn(definition.content.subjects)} />
      ),
    },
    {
      head: 'Objects',
      sort: 'objects',
      descFirst: true,
      className: `w-34 ${CELL}`,
      cell: ({ definition }) =>
        reachCell(definition.name, 'w-30 whitespace-nowrap', (found) =>
          matchedText(kindOf(definition), found).map((line) => (
            <p key={line} title={line} className={`truncate ${found.objects + found.columns === 0 ? 'text-warn' : ''}`}>
              {line}
            </p>
          )),
        ),
    },
    viewer.knows.holders && {
      head: 'People',
      sort: 'people',
      descFirst: true,
      className: `w-18 ${CELL}`,
      cell: ({ definition }) =>
        reachCell(definition.name, 'w-14', ({ people = 0 }) => (
          <p className={people === 0 ? 'text-warn' : ''}>{number(people)}</p>
        )),
    },
    {
      head: 'Last change',
      sort: 'changed',
      descFirst: true,
      className: `w-28 ${CELL}`,
      cell: ({ lastChange }) =>
        lastChange ? (
          <div className="leading-5">
            <p title={moment(lastChange.at)} className="whitespace-nowrap">
              {moment(new Date(lastChange.at).toISOString().slice(0, 10))}
            </p>
            <p className="name text-xs text-muted">{lastChange.by}</p>
          </div>
        ) : (
          <span className="leading-5 text-muted">In the draft</span>
        ),
    },
    {
      ...actionsColumn(({ definition }) => <Switch policy={definition} />),
      className: 'ml-auto xl:w-0 [td&]:align-top',
    },
  ];
}
