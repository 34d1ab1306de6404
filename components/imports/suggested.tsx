import { Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { useView } from '@/components/console/use-view';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { count } from '@/components/ui/format';

function Pointer(): ReactNode {
  const { pathTo } = useConsole();
  const { data, error } = useView('suggestions', {});
  const found = data?.rows.total;
  const text = (): string => {
    if (found === undefined) return error?.message ?? 'Looking for columns that may hold personal data…';
    return found === 0
      ? 'No untagged column has a name that suggests personal data. You can tag tables and columns in the Catalog.'
      : `By their names, ${count(found, 'column')} in the catalog may hold personal data, and still need a tag.`;
  };
  return (
    <Card>
      <div className="flex min-h-14 items-center gap-3 px-4 py-2">
        <Sparkles aria-hidden className="size-4 shrink-0 text-accent" />
        <p className="min-w-0 flex-1">
          <b className="font-semibold">Next, tag what is sensitive.</b> <span className="text-muted">{text()}</span>
        </p>
        {found === 0 && <ButtonLink href={pathTo('catalog')}>Open the Catalog</ButtonLink>}
        {Boolean(found) && (
          <ButtonLink look="primary" href={pathTo('tags/suggestions')}>
            Review suggested tags
          </ButtonLink>
        )}
      </div>
    </Card>
  );
}

/** The step after an import that has been applied, whatever draft is open. */
export function SuggestedTags(): ReactNode {
  return (
    <LensContext value={LIVE}>
      <Pointer />
    </LensContext>
  );
}
