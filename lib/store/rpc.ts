/** Calls to another thread or process. Arguments and results are copied, and an error keeps its own fields. */

type Functions = Record<string, (...args: never[]) => unknown>;

/** Each function as the other side calls it. */
export type Client<Served> = {
  readonly [Name in keyof Served]: Served[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

type Message =
  | { readonly id: number; readonly name: string; readonly args: never[] }
  | { readonly id: number; readonly result?: unknown; readonly error?: object };

interface Port {
  on(event: string, listener: (message: Message) => void): unknown;
}

/** Serves `ours`, and gives a client for what the other side serves. Calls fail once the other side has exited. */
export function rpc<Theirs>(port: Port, send: (message: Message) => void, ours: object = {}): Client<Theirs> {
  const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  let [calls, hasExited] = [0, false];
  const gone = (): Error => new Error('The thread or process has exited.');

  port.on('message', async (message: Message) => {
    const { id } = message;
    if ('name' in message) {
      try {
        send({ id, result: await (ours as Functions)[message.name]!(...message.args) });
      } catch (error) {
        const { name, message, stack } = error as Error;
        send({ id, error: { ...(error as object), name, message, stack } });
      }
      return;
    }
    if (message.error) waiting.get(id)?.reject(Object.assign(new Error(), message.error));
    else waiting.get(id)?.resolve(message.result);
    waiting.delete(id);
  });
  port.on('exit', () => {
    hasExited = true;
    for (const { reject } of waiting.values()) reject(gone());
  });

  const call = (name: string, args: never[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      if (hasExited) return reject(gone());
      waiting.set(++calls, { resolve, reject });
      send({ id: calls, name, args });
    });
  return new Proxy({} as Client<Theirs>, {
    get:
      (_, name: string) =>
      (...args: never[]) =>
        call(name, args),
  });
}
