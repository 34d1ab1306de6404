'use client';

import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { LensContext, LIVE } from '@/components/console/lens';
import { ReportScreen } from './report-screen';
import { StartScreen } from './start-screen';

/** An import is always compared with the live state, whatever draft is open. */
export function Import(): ReactNode {
  const [id] = useQueryState('import', parseAsInteger);
  return <LensContext value={LIVE}>{id === null ? <StartScreen /> : <ReportScreen key={id} id={id} />}</LensContext>;
}
