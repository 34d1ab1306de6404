import { Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { ConfirmButton } from '@/components/form/confirm';
import type { Change } from '@/lib/model/change';
import type { Intent } from '@/lib/services/access/authority';
import type { ValueOrigin } from '@/lib/services/catalog/origins';

function phrase({ value, sources, byHand }: ValueOrigin): string {
  const parts = [sources.length > 0 && `from ${sources.join(', ')}`, byHand && 'by hand'].filter(Boolean);
  return [value, parts.join(' and ')].filter(Boolean).join(' ');
}

/** Such as `from dbt:shop and by hand`, or `email from dbt:shop; phone by hand`. */
export const originText = (origins: readonly ValueOrigin[]): string => origins.map(phrase).join('; ');

interface KeepProps {
  readonly what: string;
  readonly origins: readonly ValueOrigin[];
  readonly intent: Intent;
  /** Gives it again, by hand. */
  readonly change: Change;
}

/** For what only sources give, and an import could therefore take away. */
export function KeepButton({ what, origins, intent, change }: KeepProps): ReactNode {
  if (origins.every(({ byHand }) => byHand)) return null;
  return (
    <ConfirmButton
      intent={intent}
      iconOnly
      icon={Pin}
      label={`Keep ${what}`}
      title={`Keep ${what}, even if a later import no longer lists it?`}
      verb="Keep"
      message={`Kept ${what}`}
      changes={[change]}
    />
  );
}
