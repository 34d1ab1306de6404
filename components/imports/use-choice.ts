import { useRef, useState } from 'react';
import { useConsole } from '@/components/console/context';
import type { Failure } from '@/lib/model/faults';
import { LIMITS } from '@/lib/model/limits';
import type { SheetMapping } from '@/lib/model/sheet-mapping';
import { formOf, type Progress, send } from './upload';

export interface Chosen {
  readonly from: 'files' | 'connection';
  readonly files: readonly File[];
  readonly connection: string;
  /** What has been chosen in the mapping step. */
  readonly mapping: SheetMapping;
  readonly source: string;
  readonly catalog: string;
}

export interface Choice extends Chosen {
  /** Set while it is under way. */
  readonly progress?: Progress;
  readonly failure?: Failure;
  /** Why these files cannot be sent. */
  readonly excess?: string;
  change(part: Partial<Chosen>): void;
  /** Answers with the import's id, unless it failed or was cancelled. */
  start(mapping: SheetMapping): Promise<number | undefined>;
  cancel(): void;
}

const NOTHING: Chosen = { from: 'files', files: [], connection: '', mapping: [], source: '', catalog: '' };

export const MOST_BYTES = `${LIMITS.importBytes / 2 ** 20} MiB`;

function excessOf(files: readonly File[]): string | undefined {
  if (files.length > LIMITS.importFiles) return `One import can have ${LIMITS.importFiles} files. Take some out.`;
  if (files.reduce((sum, { size }) => sum + size, 0) <= LIMITS.importBytes) return undefined;
  return `The files of one import can have ${MOST_BYTES} together. Take some out.`;
}

/** What is to be imported. It stays as it is when the import fails. */
export function useChoice(): Choice {
  const { metalake } = useConsole();
  const [chosen, setChosen] = useState(NOTHING);
  const [progress, setProgress] = useState<Progress>();
  const [failure, setFailure] = useState<Failure>();
  const running = useRef<AbortController>(undefined);

  async function start(mapping: SheetMapping): Promise<number | undefined> {
    const { from, files, connection, source, catalog } = chosen;
    const { signal } = (running.current = new AbortController());
    setFailure(undefined);
    setProgress(from === 'files' ? { stage: 'uploading', sent: 0 } : { stage: 'reading' });
    const result = await send<number>('/api/console/import', {
      query: { metalake, source: source.trim(), catalog: catalog.trim() },
      body: from === 'files' ? formOf(files, mapping) : JSON.stringify({ connection }),
      signal,
      onProgress: (next) => (from === 'files' || next.stage !== 'uploading') && setProgress(next),
    });
    setProgress(undefined);
    if (!signal.aborted) setFailure(result.failure);
    return result.failure ? undefined : result.value;
  }

  return {
    ...chosen,
    progress,
    failure,
    excess: chosen.from === 'files' ? excessOf(chosen.files) : undefined,
    start,
    cancel: () => running.current?.abort(),
    change(part) {
      setFailure(undefined);
      setChosen((last) => ({ ...last, ...part }));
    },
  };
}
