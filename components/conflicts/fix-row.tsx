import { FilePen, TriangleAlert } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { GuardedButton } from '@/components/authority/guarded-button';
import { usePermission } from '@/components/authority/permission';
import { useConsole } from '@/components/console/context';
import { LensContext } from '@/components/console/lens';
import { Loaded } from '@/components/console/loaded';
import { messageOf, read, type ReadError } from '@/components/console/read';
import { useView } from '@/components/console/use-view';
import { useWrite } from '@/components/console/use-write';
import { FormDialog } from '@/components/form/form-dialog';
import { Preview } from '@/components/preview/preview';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { CloseContext } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import type { Failure, Result } from '@/lib/model/faults';
import type { WeighedFix } from '@/lib/services/findings/fixes';
import { LeftViews } from './views';

interface FixProps {
  readonly findingKey: string;
  readonly fix: WeighedFix;
}

function FixPreview({ findingKey, fix }: FixProps): ReactNode {
  const query = useView('fixChanges', { key: findingKey, id: fix.id });
  return <Loaded query={query}>{(changes) => <Preview changes={changes} />}</Loaded>;
}

function Vouching({ fix: { vouchesFor } }: Pick<FixProps, 'fix'>): ReactNode {
  return (
    vouchesFor && (
      <p className="text-xs leading-5 text-muted">
        <span className="font-medium text-ink">You vouch for this:</span> {vouchesFor}
      </p>
    )
  );
}

type Apply = (toDraft: boolean) => Promise<Result<unknown>>;

/** Asks before a fix that shows someone more, beside all that it would do. */
function ConfirmDialog({ apply, ...of }: FixProps & { apply: Apply }): ReactNode {
  const { fix } = of;
  const question = (): ReactNode => (
    <>
      <Notice tone="warn">
        <p>
          <b className="font-medium">This fix widens access.</b> {fix.more.join('. ')}.
        </p>
        <p className="text-ink">{fix.detail}</p>
      </Notice>
      <Vouching fix={fix} />
      <FixPreview {...of} />
    </>
  );
  return (
    <FormDialog
      title={`${fix.title}?`}
      verb="Apply and widen access"
      danger
      writes
      submit={(_, toDraft) => apply(toDraft)}
      aside={question}
    />
  );
}

function Consequences({ fix: { showsMore, more, less } }: Pick<FixProps, 'fix'>): ReactNode {
  const { partial } = useConsole().viewer;
  const unchanged = `Nobody’s access changes${partial ? ', as far as you may see' : ''}.`;
  return (
    <p className="text-xs leading-5">
      <span className="text-warn">{more.map((phrase) => `${phrase}. `)}</span>
      {less.map((phrase) => `${phrase}. `)}
      {!showsMore && less.length === 0 && unchanged}
    </p>
  );
}

interface FixRowProps extends FixProps {
  readonly isRecommended?: boolean;
  /** Why it is the first. */
  readonly why?: string;
  readonly onFixed: () => void;
}

export function FixRow({ isRecommended, why, onFixed, ...of }: FixRowProps): ReactNode {
  const { findingKey, fix } = of;
  const { draft, metalake } = useConsole();
  const lens = use(LensContext);
  const write = useWrite();
  const [open, setOpen] = useState<'preview' | 'question'>();
  const [{ busy, failure }, setProgress] = useState<{ busy?: boolean; failure?: Failure }>({});
  const asked = { key: findingKey, id: fix.id };
  const verdict = usePermission({ fix: asked });
  const lacks = verdict && (verdict.outcome === 'refused' ? verdict.missing : []);
  const apply: Apply = async (toDraft) => {
    const result = await read(metalake, lens, 'fixChanges', asked).then(
      (changes) => write(changes, fix.title, toDraft),
      ({ failure }: ReadError) => ({ failure, proposed: false }),
    );
    if (!result.failure && !result.proposed) onFixed();
    return result;
  };
  const applyAtOnce = async (toDraft: boolean): Promise<void> => {
    setProgress({ busy: true });
    setProgress({ failure: (await apply(toDraft)).failure });
  };
  const verb = draft?.shown ? 'Add to draft' : 'Apply';
  const isPreviewed = open === 'preview';
  return (
    <li aria-label={fix.title} className="space-y-3 px-4 py-3">
      {why && (
        <p className="text-muted">
          {isRecommended && (
            <span className="mr-2">
              <Badge tone="good">Recommended</Badge>
            </span>
          )}
          {why}
        </p>
      )}
      <div className="flex flex-wrap items-center justify-end gap-2">
        <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
          <p className="font-medium">
            <span className="mr-2">{fix.title}</span>
            {fix.showsMore && (
              <Badge tone="warn" icon={TriangleAlert}>
                Widens access
              </Badge>
            )}{' '}
            {verdict?.outcome === 'approval' && <Badge tone="accent">Needs approval</Badge>}
          </p>
          <p className="text-xs leading-5 text-muted">{fix.detail}</p>
          {(!isRecommended || fix.showsMore || fix.less.length > 0) && <Consequences fix={fix} />}
          <Vouching fix={fix} />
        </div>
        {!lacks?.length && (
          <Button
            look="quiet"
            small
            aria-expanded={isPreviewed}
            onClick={() => setOpen(isPreviewed ? undefined : 'preview')}
          >
            Preview
          </Button>
        )}
        {fix.showsMore ? (
          <GuardedButton
            small
            look={isRecommended ? 'primary' : undefined}
            label={`${verb}…`}
            aria-haspopup="dialog"
            lacks={lacks}
            onClick={() => setOpen('question')}
          />
        ) : (
          <>
            {!draft?.shown && (
              <GuardedButton
                iconOnly
                label="Add to draft"
                icon={FilePen}
                lacks={lacks}
                onClick={() => applyAtOnce(true)}
              />
            )}
            <GuardedButton
              small
              look={isRecommended ? 'primary' : undefined}
              label={verb}
              lacks={lacks}
              busy={busy}
              onClick={() => applyAtOnce(false)}
            />
          </>
        )}
      </div>
      {fix.left > 0 && <LeftViews findingKey={findingKey} id={fix.id} total={fix.left} />}
      {!!failure?.faults.length && <Notice>{messageOf(failure)}</Notice>}
      {isPreviewed && (
        <div className="grid items-start gap-3 rounded-lg bg-canvas p-3 xl:grid-cols-2">
          <FixPreview {...of} />
        </div>
      )}
      {open === 'question' && (
        <CloseContext value={() => setOpen(undefined)}>
          <ConfirmDialog {...of} apply={apply} />
        </CloseContext>
      )}
    </li>
  );
}
