import { Fragment, type ReactNode } from 'react';
import { Name, NameLink } from '@/components/console/name-link';
import { Code } from '@/components/ui/card';
import { count, number } from '@/components/ui/format';
import type { AttributeValues, ValueOrigin } from '@/lib/engine';
import { ShowAll } from './show-all';

const FEW = 6;

export function ValueList({ values }: { values: readonly string[] }): ReactNode {
  const list = (some: readonly string[]): ReactNode => (
    <span className="inline-flex flex-wrap gap-1 align-middle">
      {some.map((value) => (
        <Code key={value}>{value}</Code>
      ))}
    </span>
  );
  return (
    <ShowAll
      label={`and ${number(values.length - FEW)} more`}
      part={values.length > FEW + 1 && list(values.slice(0, FEW))}
    >
      {list(values)}
    </ShowAll>
  );
}

/** Whose values they are: the user's own, or a group's, with the groups on the way there. */
export function Origin({ groups }: Pick<ValueOrigin, 'groups'>): ReactNode {
  const [group, ...through] = groups.toReversed();
  if (group === undefined) return 'of their own';
  return (
    <>
      from group <NameLink to={{ kind: 'group', name: group }} bare />
      {through.reverse().map((name, at) => (
        <Fragment key={name}>
          {at === 0 ? ', through ' : ' and '}
          <NameLink to={{ kind: 'group', name }} bare />
        </Fragment>
      ))}
    </>
  );
}

/** All of a user's values of an attribute, a line for each place that they come from. */
export function ValuesOf({ user, of: { attribute, origins } }: { user: string; of: AttributeValues }): ReactNode {
  if (origins.length === 0) {
    return (
      <p>
        <Name>{user}</Name> has no <Name>{attribute}</Name>.
      </p>
    );
  }
  const lines = (some: readonly ValueOrigin[]): ReactNode =>
    some.map(({ values, groups }) => (
      <p key={groups.join()}>
        <Name>{user}</Name> has <Name>{attribute}</Name> <ValueList values={values} /> <Origin groups={groups} />
      </p>
    ));
  return (
    <ShowAll
      label={`and values from ${count(origins.length - FEW, 'more group')}`}
      part={origins.length > FEW + 1 && lines(origins.slice(0, FEW))}
    >
      {lines(origins)}
    </ShowAll>
  );
}
