import type { QueryClient, QueryKey } from '@tanstack/react-query';
import type { Failure, Result } from '@/lib/model/faults';
import type { AnswerOf, ParamsOf, ViewName } from '@/lib/services/console';

import type { Lens } from './lens';

/** One line for each fault. Many changes can share one. */
export const messageOf = ({ faults }: Failure): string => [...new Set(faults.map(({ message }) => message))].join('\n');

export class ReadError extends Error {
  constructor(readonly failure: Failure) {
    super(messageOf(failure));
  }
}

export const UNREACHABLE: Failure = {
  kind: 'unavailable',
  faults: [{ path: [], message: 'The server cannot be reached.' }],
};

/** A server action that cannot be reached throws. Here that is one more failure, so that a form keeps its input. */
export const reaching = <T>(action: Promise<Result<T>>): Promise<Result<T>> =>
  action.catch(({ message }: Error) => ({
    // What the server refuses in an action's place, such as work that outgrew its memory, arrives as the message.
    failure: message.startsWith('{"code":') ? (JSON.parse(message) as Failure) : UNREACHABLE,
  }));

export async function readAgain(client: QueryClient, queryKey: QueryKey): Promise<void> {
  // A first read that is still under way would not be restarted, and may be of the older revision.
  await client.cancelQueries({ queryKey });
  void client.invalidateQueries({ queryKey });
}

export async function read<Name extends ViewName>(
  metalake: string,
  lens: Lens,
  view: Name,
  params: ParamsOf<Name>,
  signal?: AbortSignal,
): Promise<AnswerOf<Name>> {
  let response: Response;
  let answer: unknown;
  try {
    const url = `/api/console/${view}?${new URLSearchParams([['metalake', metalake], ...Object.entries(lens).map(([key, value]) => [key, String(value)])])}`;
    const headers = { 'Content-Type': 'application/json' };
    response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(params), signal });
    answer = await response.json();
  } catch {
    throw new ReadError(UNREACHABLE);
  }
  if (!response.ok) throw new ReadError(answer as Failure);
  return answer as AnswerOf<Name>;
}
