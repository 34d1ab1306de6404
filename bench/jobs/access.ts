/** Who can read a table, and what a user can read: each time another, starting on a cold engine. */
import { whatCan, whoCan } from '@/lib/engine';
import { reportRounds, timeOf } from '../job';
import { at, loadWorld, parseRequests, requestLines } from '../world';

const PAGE = 100;

const requests = parseRequests(requestLines().slice(0, 21));
const state = await loadWorld();

const who: number[] = [];
for (const { object } of requests) who.push(await timeOf(() => whoCan(state, { object, at }).names()));
await reportRounds('who', who);

const what: number[] = [];
for (const { user } of requests) what.push(await timeOf(() => whatCan(state, { user, at }).slice(0, PAGE)));
await reportRounds('what', what);
