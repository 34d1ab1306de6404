/** Keeps one caller from taking the worker's memory. */
import { mayImport } from '../changes/importer';
import { runInSlices } from '../changes/slices';
import { metalakesOf } from '../auth';
import { ApiRefusal } from '../model/api-refusal';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { mebibytes } from '../model/values';
import { type Actor, getStore, rightsIn } from '../store';
import { sharedDatabase } from '../store/database';
import { bytesBody, lengthOf } from './request';

const underWay = new Map<string, number>();

/** Whether they may change, or oversee, anything in any metalake. Nobody else has a use for a large body. */
async function hasPrivileges(actor: Actor): Promise<boolean> {
  if (actor.isAdministrator) return true;
  for (const { name } of await metalakesOf(actor)) {
    const rights = rightsIn(actor, await getStore().current(name));
    if (rights.overseesAny || (await runInSlices(mayImport(rights)))) return true;
  }
  return false;
}

/** The request, if its caller may send that much. One that does not state its length is read up to the limit. */
async function admit(actor: Actor, request: Request): Promise<Request> {
  const length = lengthOf(request);
  if (length <= LIMITS.memberBytes || (await hasPrivileges(actor))) return request;
  const most = mebibytes(LIMITS.memberBytes);
  const refusal = new Refusal(
    'forbidden',
    `A body of more than ${most} takes a privilege to change or oversee something.`,
  );
  if (length < Infinity || !request.body) throw refusal;
  const { url, method, headers, signal } = request;
  return new Request(url, { method, headers, signal, body: await bytesBody(request, LIMITS.memberBytes, refusal) });
}

/** A caller's large bodies take turns in their queue, and each waits unread. */
export async function rationed<T>(
  actor: Actor,
  request: Request,
  work: (admitted: Request) => Promise<T>,
  queue = 'route',
): Promise<T> {
  const caller = JSON.stringify([actor.isAdministrator, actor.accounts[0]?.metalakeId, actor.accounts[0]?.userId]);
  const count = underWay.get(caller) ?? 0;
  if (count >= LIMITS.requestsPerCaller) {
    throw new ApiRefusal('Runtime', `You have ${count} requests under way. Send more when they are answered.`, 429);
  }
  underWay.set(caller, count + 1);
  try {
    if (lengthOf(request) <= LIMITS.smallBodyBytes) return await work(request);
    return await sharedDatabase().inTurn(`${queue} body ${caller}`, async () => work(await admit(actor, request)));
  } finally {
    const left = underWay.get(caller)! - 1;
    if (left > 0) underWay.set(caller, left);
    else underWay.delete(caller);
  }
}
