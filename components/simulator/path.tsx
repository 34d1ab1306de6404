import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { KindIcon, Name, NameLink, TagChip } from '@/components/console/name-link';
import { drawn, maskText } from '@/components/policies/sentence';
import { Badge } from '@/components/ui/badge';
import { Code } from '@/components/ui/card';
import { lower } from '@/components/ui/format';
import type { MetCondition, PolicyStep, SubjectRoute, Step, TagOrigin, Thing } from '@/lib/engine';
import { filterPartText, misfitText } from '@/lib/model/explained';
import { ownerTypeLabel, privilegeLabel } from '@/lib/model/labels';
import type { Phrase } from '@/lib/model/sentence';
import { COLLECTION_TYPES, isOneOf, type Privilege } from '@/lib/model/vocabulary';
import { StopArrow, StopBox } from './stop';
import { Origin, ValueList, ValuesOf } from './values';

/** A box in the path, with the words on the arrow that leads to it. */
interface Stop {
  readonly caption: ReactNode;
  readonly body: ReactNode;
  readonly decisive?: boolean;
}

export function ThingLink({ thing: { type, name } }: { thing: Thing }): ReactNode {
  if (type !== 'METALAKE')
    return <NameLink to={{ kind: isOneOf(COLLECTION_TYPES, type) ? 'collection' : 'object', name, type }} />;
  return (
    <span className="inline-flex items-center gap-1.5">
      <KindIcon of={{ kind: 'object', type }} />
      <Name>{name}</Name>
    </span>
  );
}

function PrivilegeName({ name }: { name: string }): ReactNode {
  return <span title={name}>{privilegeLabel(name as Privilege)}</span>;
}

const originStop = (object: string, from: Thing): Stop => ({
  caption: from.name === object ? `set on the ${lower(from.type)}` : `inherited from the ${lower(from.type)}`,
  body: <ThingLink thing={from} />,
});

/** The values that meet a condition, and the tag that they were compared with. */
function conditionStops(object: string, { attribute, origins, comparedWith = [] }: MetCondition, and: string): Stop[] {
  return [
    ...origins.map(({ values, groups }, at) => ({
      caption: `${at === 0 ? and : 'and '}has ${attribute}`,
      body: (
        <span className="text-xs text-muted">
          <span className="text-ink">
            <ValueList values={values} />
          </span>{' '}
          <Origin groups={groups} />
        </span>
      ),
    })),
    ...comparedWith.flatMap(({ tag, values, from }) => [
      { caption: 'which matches tag', body: <TagChip tag={tag} values={values} /> },
      ...(from ? [originStop(object, from)] : []),
    ]),
  ];
}

function routeStops(user: string, object: string, route: SubjectRoute): Stop[] {
  const { groups, role, owner, everyone, alsoIn = [], conditions = [] } = route;
  const stops: Stop[] = [
    { caption: 'User', body: <NameLink to={{ kind: 'user', name: user }} /> },
    ...groups.map((name) => ({ caption: 'is in group', body: <NameLink to={{ kind: 'group', name }} /> })),
  ];
  if (role !== undefined) stops.push({ caption: 'has role', body: <NameLink to={{ kind: 'role', name: role }} /> });
  if (owner)
    stops.push({
      caption: `is ${ownerTypeLabel(owner.type)} of the ${lower(owner.of.type)}`,
      body: <ThingLink thing={owner.of} />,
    });
  if (everyone) {
    const body = (
      <span className="inline-flex items-center gap-1.5">
        <Globe className="size-3.5 text-faint" />
        everyone
      </span>
    );
    stops.push({ caption: 'is among', body });
  }
  for (const [at, name] of alsoIn.entries())
    stops.push({
      caption: at === 0 ? 'and is in group' : 'is in group',
      body: <NameLink to={{ kind: 'group', name }} />,
    });
  for (const condition of conditions) stops.push(...conditionStops(object, condition, stops.length > 1 ? 'and ' : ''));
  return stops;
}

/** For a policy that is bound to every object, where only its scope limits it. */
function scopeStop(object: string, scope: string | undefined): Stop {
  if (scope === undefined) return { caption: 'which applies to', body: 'every object' };
  const caption = scope === object ? 'which applies only to' : 'which applies to everything in';
  return { caption, body: <NameLink to={{ kind: 'object', name: scope }} bare /> };
}

function tagStops(object: string, { scope }: PolicyStep, { tag, values, from }: TagOrigin, at: number): Stop[] {
  if (!from) return [scopeStop(object, scope)];
  return [
    { caption: at === 0 ? 'which applies to tag' : 'and to tag', body: <TagChip tag={tag} values={values} /> },
    originStop(object, from),
  ];
}

function stopsOf(step: Step, user: string, object: string): Stop[] {
  const route = routeStops(user, object, step.route);
  if (step.kind === 'ownership') return route.map((stop, at) => ({ ...stop, decisive: at === route.length - 1 }));
  if (step.kind === 'grant') {
    return [
      ...route,
      {
        caption: step.effect === 'ALLOW' ? 'has a grant to' : 'is denied the right to',
        body: <PrivilegeName name={step.privilege} />,
        decisive: true,
      },
      { caption: `on the ${lower(step.on.type)}`, body: <ThingLink thing={step.on} /> },
    ];
  }
  const caption = step.status === 'EXCEPTED' ? 'is excepted from' : 'comes under policy';
  return [
    ...route,
    { caption, body: <NameLink to={{ kind: 'policy', name: step.policy }} />, decisive: true },
    ...step.tags.flatMap((origin, at) => tagStops(object, step, origin, at)),
  ];
}

const EFFECTS = {
  ALLOW: { tone: 'good', word: 'Allows' },
  DENY: { tone: 'bad', word: 'Denies' },
  HIDE: { tone: 'bad', word: 'Hides' },
  FILTER: { tone: 'warn', word: 'Filters' },
  MASK: { tone: 'warn', word: 'Masks' },
} as const;

function PolicyNote({ step, hides, filter }: { step: PolicyStep; hides: boolean; filter?: Phrase }): ReactNode {
  return (
    <>
      {step.filter !== undefined ? (
        <span>to the rows where {drawn(filter ?? [{ code: step.filter }])}</span>
      ) : step.mask ? (
        maskText(step.mask)
      ) : hides ? (
        'this column only'
      ) : (
        step.action && (
          <span>
            by a policy: <PrivilegeName name={step.action} />
          </span>
        )
      )}
      {step.dimension !== undefined && (
        <span>
          · in the dimension <Name>{step.dimension}</Name>
        </span>
      )}
      {step.status === 'EXCEPTED' && <span>· does not apply to this user</span>}
      {step.status === 'SET_ASIDE' && <span>· superseded by</span>}
      {step.setAsideBy.map((name) => (
        <NameLink key={name} to={{ kind: 'policy', name }} bare />
      ))}
    </>
  );
}

/** What a filter or mask takes from the user and the table, and how it combines with the other steps. */
function Inputs({ step, user, among = [] }: Pick<PathProps, 'step' | 'user' | 'among'>): ReactNode {
  const { attributes = [], taggedColumns = [] } = step;
  const found = taggedColumns.filter(({ columns }) => columns.length === 1);
  const sentences = [misfitText(step), filterPartText(step, among)].flatMap((sentence) => sentence ?? []);
  if (attributes.length + found.length + sentences.length === 0) return null;
  return (
    <div className="space-y-1 border-l-2 pl-3 text-xs leading-5 wrap-anywhere text-muted [&_code]:text-ink">
      {attributes.map((values) => (
        <ValuesOf key={values.attribute} user={user} of={values} />
      ))}
      {found.map(({ tag, columns }) => (
        <p key={tag}>
          The column tagged <TagChip tag={tag} values={[]} /> is <Code>{columns.join()}</Code>.
        </p>
      ))}
      {sentences.length > 0 && <p>{sentences.join(' ')}</p>}
    </div>
  );
}

interface PathProps {
  readonly step: Step;
  /** All the steps of the decision, with which a filter may combine. */
  readonly among?: readonly Step[];
  /** The step's filter in words, if it has any. */
  readonly filter?: Phrase;
  readonly user: string;
  readonly object: string;
  /** The object is a column, where a deny only hides. */
  readonly isOnColumn?: boolean;
}

/** One rule, drawn from the user to where the rule applies. */
export function Path({ step, among, filter, user, object, isOnColumn }: PathProps): ReactNode {
  const hides = !!isOnColumn && step.kind === 'policy' && step.effect === 'DENY';
  const effect = EFFECTS[step.kind === 'ownership' ? 'ALLOW' : hides ? 'HIDE' : step.effect];
  const counted = step.kind !== 'policy' || step.status === 'COUNTED';
  const tone = counted ? effect.tone : 'neutral';
  return (
    <div
      role="group"
      aria-label={step.kind === 'policy' ? `Path through ${step.policy}` : `Path through a ${step.kind}`}
      className="space-y-2"
    >
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
        <Badge tone={tone}>{counted ? effect.word : step.status === 'EXCEPTED' ? 'Excepted' : 'Superseded'}</Badge>
        {step.kind === 'policy' ? (
          <PolicyNote step={step} hides={hides} filter={filter} />
        ) : step.kind === 'grant' ? (
          'by a grant'
        ) : (
          'by ownership, which reaches everything below'
        )}
      </p>
      <ol className="flex flex-wrap items-center gap-y-2">
        {stopsOf(step, user, object).map(({ caption, body, decisive }, at) => (
          <li key={at} className="flex max-w-full items-center">
            {at > 0 && <StopArrow />}
            <StopBox caption={caption} tone={decisive ? tone : undefined} dashed={!counted}>
              {body}
            </StopBox>
          </li>
        ))}
      </ol>
      <Inputs step={step} user={user} among={among} />
    </div>
  );
}
