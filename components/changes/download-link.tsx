import { type ReactNode, use } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext } from '@/components/console/lens';
import { DownloadAnchor } from '@/components/ui/button';
import type { PlanSource } from '@/lib/services/plans/source';

interface DownloadLinkProps {
  readonly format: 'yaml' | 'csv' | 'md';
  readonly source?: PlanSource;
  readonly children: ReactNode;
}

/** The live bundle, or a plan. */
export function DownloadLink({ format, source, children }: DownloadLinkProps): ReactNode {
  const { metalake } = useConsole();
  const { draft } = use(LensContext);
  const query = new URLSearchParams({
    metalake,
    format,
    ...(source && { source: JSON.stringify(source), ...(draft !== undefined && { draft: String(draft) }) }),
  });
  return (
    <DownloadAnchor href={`/api/console/download?${query}`} small={source !== undefined}>
      {children}
    </DownloadAnchor>
  );
}
