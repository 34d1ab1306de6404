/** A server runs the embedded database in this thread, as a query blocks the thread that runs it. */
import { parentPort } from 'node:worker_threads';
import { type Embedded, openEmbedded } from './embedded';
import { rpc } from './rpc';

let embedded: Embedded;

const served = {
  open: async (folder: string): Promise<void> => void (embedded = await openEmbedded(folder)),
  exchange: async (client: string, messages: readonly Uint8Array[]): Promise<[reply: Uint8Array, version: number]> => [
    await embedded.exchange(client, messages),
    embedded.version,
  ],
  close: (): Promise<void> => embedded.close(),
};

export type EmbeddedThread = typeof served;

rpc(parentPort!, (message) => parentPort!.postMessage(message), served);
