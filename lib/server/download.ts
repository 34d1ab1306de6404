import { z } from 'zod';
import type { Actor } from '../auth';
import { parseOrRefuse } from '../model/definitions';
import { bundleYaml } from '../model/bundle/write';
import { exportMetalake } from '../services/bundles';
import { contextFor, Lens } from '../services/console/context';
import { exportPlan } from '../services/plans/export';
import { PlanSource } from '../services/plans/source';
import { Requester } from '../services/requester';
import { attachment } from './attachment';
import { parseJson } from './request';

const Asked = Lens.extend({
  metalake: z.string(),
  format: z.enum(['yaml', 'csv', 'md']),
  source: z.string().default('null'),
});

const TYPES = { yaml: 'application/yaml', csv: 'text/csv', md: 'text/markdown' };

/** The live bundle as YAML, or as much of a plan as the actor may see, as CSV or Markdown. */
export async function download(actor: Actor, query: unknown): Promise<Response> {
  const { metalake, format, source, ...lens } = parseOrRefuse(Asked, query);
  const file = (name: string, body: string | Iterable<string>): Response =>
    attachment(`${name}.${format}`, `${TYPES[format]}; charset=utf-8`, body);
  if (format === 'yaml') return file(metalake, bundleYaml(await exportMetalake(await Requester.open(actor, metalake))));

  const context = await contextFor(actor, metalake, undefined, lens);
  const { partial, body } = await exportPlan(context, parseOrRefuse(PlanSource, parseJson(source)), format);
  return file(`${metalake}-${partial ? 'partial-plan' : 'plan'}`, body);
}
