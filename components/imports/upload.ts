import { UNREACHABLE } from '@/components/console/read';
import type { Failure, Result } from '@/lib/model/faults';
import type { SheetMapping } from '@/lib/model/sheet-mapping';
import type { ImportStage } from '@/lib/sources/report';

/** `sent`: the part of the upload that has left, from 0 to 1. */
export type Progress = { readonly stage: 'uploading'; readonly sent: number } | { readonly stage: ImportStage };

interface Sending {
  readonly query: Readonly<Record<string, string>>;
  readonly body: FormData | string;
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

const UNREADABLE: Failure = {
  kind: 'unavailable',
  faults: [{ path: [], message: 'The server cannot be reached, or a file has changed since it was chosen.' }],
};

export function formOf(files: readonly File[], mapping: SheetMapping): FormData {
  const form = new FormData();
  for (const file of files) form.append('file', file);
  if (mapping.length > 0) form.append('mapping', JSON.stringify(mapping));
  return form;
}

function lastLineOf(text: string): object | undefined {
  try {
    return JSON.parse(text.trimEnd().split('\n').at(-1) ?? '') as object;
  } catch {
    return undefined;
  }
}

function resultOf<T>({ status, responseText }: XMLHttpRequest, otherwise: Failure): Result<T> {
  const last = lastLineOf(responseText);
  if (last && ('value' in last || 'failure' in last)) return last as Result<T>;
  if (last && 'faults' in last) return { failure: last as Failure };
  if (status !== 413) return { failure: otherwise };
  return { failure: { kind: 'invalid', faults: [{ path: [], message: 'A proxy refused the files as too large.' }] } };
}

/** Not `fetch`, which tells nothing of an upload's progress. */
export function send<T>(path: string, { query, body, signal, onProgress }: Sending): Promise<Result<T>> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open('POST', `${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`);
    request.upload.onprogress = ({ loaded, total }) => onProgress?.({ stage: 'uploading', sent: loaded / total });
    request.onprogress = () => {
      const line = lastLineOf(request.responseText);
      if (line && 'stage' in line) onProgress?.(line as Progress);
    };
    request.onloadend = () => resolve(resultOf(request, body instanceof FormData ? UNREADABLE : UNREACHABLE));
    signal.addEventListener('abort', () => request.abort());
    request.send(body);
  });
}
