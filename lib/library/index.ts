/** The package's entry: the engine behind checked, plain JSON. Its types and contracts are in tagwarden.d.ts. */
import * as z from 'zod';
import { loadBundle } from '../changes/load';
import * as engine from '../engine';
import { parseOrRefuse, RequestDef, timed, WhatDef, WhoDef } from '../model/definitions';
import { text, time } from '../model/definitions/fields';
import { isRefusal as isAnyRefusal, Refusal } from '../model/faults';
import type { State } from '../model/state';
import { isMapping, quote } from '../model/values';
import { findingJson } from '../reports/json';
import type * as Public from './tagwarden';

const When = z.strictObject({ at: time.optional() });
const LoadOptions = z.strictObject({ file: text.default('bundle') });

const states = new WeakMap<Public.Metalake, State>();

function stateOf(metalake: Public.Metalake): State {
  const state = states.get(metalake);
  if (state) return state;
  throw new Refusal('invalid', 'The metalake must be one that `await load(…)` gave.');
}

const read = <Input extends { at?: string }>(
  schema: z.ZodType<Input>,
  input: unknown,
): Omit<Input, 'at'> & { at: number } => timed(parseOrRefuse(schema, input), Date.now());

/** Answers share parts with the state, which a caller must not be able to change. */
const copy = <T>(answer: T): T => JSON.parse(JSON.stringify(answer));

function textOf(bundle: unknown): string {
  if (typeof bundle === 'string') return bundle;
  if (!isMapping(bundle) || ArrayBuffer.isView(bundle) || bundle instanceof Promise || bundle instanceof URL) {
    const found = typeof bundle === 'object' && bundle ? `a ${bundle.constructor.name}` : quote(bundle);
    throw new Refusal('invalid', `A bundle is YAML or JSON text, or a plain object, not ${found}.`);
  }
  try {
    return JSON.stringify(bundle, null, 1);
  } catch (error) {
    throw new Refusal('invalid', `The bundle is not JSON: ${(error as Error).message}`);
  }
}

export const isRefusal = (error: unknown): error is Public.Refusal => isAnyRefusal(error);

export const load: typeof Public.load = async (bundle, options = {}) => {
  const { state } = await loadBundle(textOf(bundle), parseOrRefuse(LoadOptions, options).file);
  const metalake = Object.freeze({ name: state.name }) as Public.Metalake;
  states.set(metalake, state);
  return metalake;
};

export const check: typeof Public.check = (metalake, request) =>
  copy(engine.check(stateOf(metalake), read(RequestDef, request)));

export const explain: typeof Public.explain = (metalake, request) =>
  copy(engine.explain(stateOf(metalake), read(RequestDef, request)));

export const whoCan: typeof Public.whoCan = (metalake, query) => ({
  users: engine.whoCan(stateOf(metalake), read(WhoDef, query)).names(),
});

export const whatCan: typeof Public.whatCan = (metalake, query) => ({
  objects: engine.whatCan(stateOf(metalake), read(WhatDef, query)),
});

export const findings: typeof Public.findings = (metalake, options = {}) => {
  const all = engine.finish(engine.allFindings(stateOf(metalake), read(When, options).at));
  return copy({ findings: all.map((finding) => ({ ...findingJson(finding), users: finding.users.names() })) });
};

export const plan: typeof Public.plan = (before, after, options = {}) => {
  const { summary, changes } = engine.finish(engine.plan(stateOf(before), stateOf(after), read(When, options).at));
  return { summary, changes: changes.map((entry) => ({ ...entry, users: entry.users.names() })) };
};
