/** Calls to another thread or process. Arguments and results are copied, and an error keeps its own fields. */
import { type BirpcReturn, createBirpc } from 'birpc';

type Port = Record<'on' | 'off', (event: string, listener: (message: object) => void) => unknown>;

/** A copy of an error would lose its name, and all fields but the message and the stack. */
const fieldsOf = (error: Error): object => ({ ...error, name: error.name, message: error.message, stack: error.stack });

/** Serves `ours`, and gives a client for what the other side serves. After its exit, no call passes either way. */
export function rpc<Theirs extends object>(
  port: Port,
  send: (message: object) => void,
  ours: object = {},
): BirpcReturn<Theirs, object> {
  const theirs = createBirpc<Theirs, object>(ours, {
    post: send,
    on: (listener) => void port.on('message', listener),
    off: (listener) => port.off('message', listener),
    serialize: (message) => (message.e ? { ...message, e: fieldsOf(message.e) } : message),
    deserialize: (message) => (message.e ? { ...message, e: Object.assign(new Error(), message.e) } : message),
    // Work may rightly take minutes.
    timeout: -1,
  });
  port.on('exit', () => theirs.$close(new Error('The thread or process has exited.')));
  return theirs;
}
