import { FilePen, TriangleAlert } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { GuardedButton } from '@/components/authority/guarded-button';
import { usePermission } from '@/components/authority/permission';
import { useConsole } from '@/components/console/context';
import { LensContext } from '@/components/console/lens';
import { messageOf, read, type ReadError } from '@/components/console/read';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { useWrite } from '@/components/console/use-write';
import { Preview } from '@/components/preview/preview';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { count, people } from '@/components/ui/format';
import { Blank, Notice } from '@/components/ui/notice';
import type { FindingKind } from '@/lib/engine';
import type { Failure } from '@/lib/model/faults';
import type { AnswerOf } from '@/lib/services/console';
import { LeftViews } from './views';

const BY_HAND: Partial<Record<FindingKind, string>> = {
  BROKEN_FILTER: 'Or correct the filter, or add the column to the object in the catalog.',
  RESTRICTED_SOURCE: 'Or correct what a view reads in the catalog.',
  UNKNOWN_COLUMNS: 'Or, usually better, list the object’s columns in the catalog.',
};

const WORDS = {
  GAINED: ['good', 'gains', 'gain'],
  LOST: ['bad', 'loses', 'lose'],
  CHANGED: ['neutral', 'sees a change in', 'see a change in'],
} as const;

function Consequences({ fix: { kind, totals, unmasked, unfiltered } }: { fix: AnswerOf<'fixes'>[number] }): ReactNode {
  const { partial } = useConsole().viewer;
  return (
    <span className="inline-flex flex-wrap gap-1">
      {kind === 'review' && (
        <Badge tone="bad" icon={TriangleAlert}>
          Widens access
        </Badge>
      )}
      {unmasked > 0 && <Badge tone="warn">Unmasks {count(unmasked, 'column')}</Badge>}
      {unfiltered > 0 && <Badge tone="warn">Lifts the filter on {count(unfiltered, 'table')}</Badge>}
      {totals.map(({ kind: change, users, objects }) => (
        <Badge key={change} tone={kind === 'review' ? 'warn' : WORDS[change][0]}>
          {people(users)} {WORDS[change][users === 1 ? 1 : 2]} {count(objects, 'object')}
        </Badge>
      ))}
      {totals.length === 0 && <Badge>Data access {partial && 'that you may see '}stays the same</Badge>}
    </span>
  );
}

interface FixRowProps {
  readonly findingKey: string;
  readonly fix: AnswerOf<'fixes'>[number];
  readonly onMended: () => void;
}

function FixRow({ findingKey, fix, onMended }: FixRowProps): ReactNode {
  const { draft, metalake } = useConsole();
  const lens = use(LensContext);
  const write = useWrite();
  const [previewing, setPreviewing] = useState(false);
  const [{ busy, failure }, setProgress] = useState<{ busy?: boolean; failure?: Failure }>({});
  const asked = { key: findingKey, id: fix.id };
  const previewed = useView('fixChanges', previewing ? asked : undefined);
  const verdict = usePermission({ fix: asked });
  const lacks = verdict && (verdict.outcome === 'refused' ? verdict.missing : []);
  const apply = async (toDraft: boolean): Promise<void> => {
    setProgress({ busy: true });
    const result = await read(metalake, lens, 'fixChanges', asked).then(
      (changes) => write(changes, fix.title, toDraft),
      ({ failure }: ReadError) => ({ failure, proposed: false }),
    );
    setProgress({ failure: result.failure });
    if (!result.failure && !result.proposed) onMended();
  };
  return (
    <li aria-label={fix.title} className="space-y-3 px-4 py-2.5">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1 wrap-anywhere">
          <p className="font-medium">
            <span className="mr-2">{fix.title}</span>
            <Consequences fix={fix} /> {verdict?.outcome === 'approval' && <Badge tone="accent">Needs approval</Badge>}
          </p>
          <p className="text-xs leading-5 text-muted">{fix.detail}</p>
          {fix.vouchesFor && (
            <p className="text-xs leading-5 text-muted">
              <span className="font-medium text-ink">You vouch for this:</span> {fix.vouchesFor}
            </p>
          )}
        </div>
        {!lacks?.length && (
          <Button look="quiet" small aria-expanded={previewing} onClick={() => setPreviewing(!previewing)}>
            Preview
          </Button>
        )}
        {!draft?.shown && (
          <GuardedButton iconOnly label="Add to draft" icon={FilePen} lacks={lacks} onClick={() => apply(true)} />
        )}
        <GuardedButton
          small
          label={draft?.shown ? 'Add to draft' : 'Apply'}
          lacks={lacks}
          busy={busy}
          onClick={() => apply(false)}
        />
      </div>
      {fix.left > 0 && <LeftViews findingKey={findingKey} id={fix.id} total={fix.left} />}
      {!!failure?.faults.length && <Notice>{messageOf(failure)}</Notice>}
      {previewing && (
        <div className="grid items-start gap-3 rounded-lg bg-canvas p-3 xl:grid-cols-2">
          <Loaded query={previewed}>{(changes) => <Preview changes={changes} />}</Loaded>
        </div>
      )}
    </li>
  );
}

/** A fix that can change nothing says why. */
function IdleRow({ findingKey, fix }: Omit<FixRowProps, 'onMended'>): ReactNode {
  return (
    <li aria-label={fix.title} className="space-y-3 px-4 py-2.5">
      <div>
        <p className="font-medium">{fix.title}</p>
        <p className="text-xs leading-5 text-muted">{fix.detail}</p>
      </div>
      <LeftViews findingKey={findingKey} id={fix.id} total={fix.left} />
    </li>
  );
}

/** Each fix is tried and planned before it is offered. On more objects than this, that takes seconds, so it waits to be asked. */
const FEW_OBJECTS = 200;

export function Fixes({ finding, onMended }: { finding: AnswerOf<'finding'>; onMended: () => void }): ReactNode {
  const { key, kind, objects } = finding;
  const [wanted, want] = useState(objects <= FEW_OBJECTS);
  const query = useView('fixes', wanted ? { key } : undefined);
  return (
    <Card title="Ways to mend it" hint={BY_HAND[kind] ?? 'Those that show nobody more come first.'}>
      {wanted ? (
        <Loaded query={query}>
          {(fixes) =>
            fixes.length === 0 ? (
              <Blank>No single change mends this. Edit the rule by hand.</Blank>
            ) : (
              <ul className="divide-y">
                {fixes.map((fix) =>
                  fix.isIdle ? (
                    <IdleRow key={fix.title} findingKey={key} fix={fix} />
                  ) : (
                    <FixRow key={fix.title} findingKey={key} fix={fix} onMended={onMended} />
                  ),
                )}
              </ul>
            )
          }
        </Loaded>
      ) : (
        <div className="flex flex-wrap items-center gap-3 px-4 py-3">
          <p className="min-w-0 flex-1 text-muted">
            Each fix is tried on all {count(objects, 'object')} before it is offered, which takes some seconds.
          </p>
          <Button small onClick={() => want(true)}>
            Find the fixes
          </Button>
        </div>
      )}
    </Card>
  );
}
