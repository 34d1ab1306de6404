import type { Failure } from '@/lib/model/faults';
import type { AnswerOf, ParamsOf, ViewName } from '@/lib/views';

export class ReadError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.faults.map(({ message }) => message).join('\n'));
  }
}

export const UNREACHABLE: Failure = {
  kind: 'unavailable',
  faults: [{ path: [], message: 'The server cannot be reached.' }],
};

export async function read<Name extends ViewName>(
  metalake: string,
  view: Name,
  params: ParamsOf<Name>,
  signal?: AbortSignal,
): Promise<AnswerOf<Name>> {
  let response: Response;
  let answer: unknown;
  try {
    const url = `/api/console/${view}?${new URLSearchParams({ metalake })}`;
    const headers = { 'Content-Type': 'application/json' };
    response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(params), signal });
    answer = await response.json();
  } catch {
    throw new ReadError(UNREACHABLE);
  }
  if (!response.ok) throw new ReadError(answer as Failure);
  return answer as AnswerOf<Name>;
}
