import { z } from 'zod';
import type { Actor } from '../auth';
import { parseOrRefuse } from '../model/definitions';
import { bundleYaml } from '../model/bundle/write';
import { planCsv, planMarkdown } from '../reports';
import { getStore } from '../store';
import { PlanSource, reviewFor } from '../services/plans/source';
import { attachment } from './attachment';
import { contextFor, Lens } from '../services/console/context';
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
  if (format === 'yaml') return file(metalake, bundleYaml(await (await getStore()).bundles.export(actor, metalake)));

  const context = await contextFor(actor, metalake, undefined, lens);
  const planSource = parseOrRefuse(PlanSource, parseJson(source));
  const review = await reviewFor(context, planSource);
  const name = `${metalake}-${review.partial ? 'partial-plan' : 'plan'}`;
  const store = await getStore();
  const { metalakeId } = await store.current(metalake);
  const detail = `${review.partial ? 'Part of a plan' : 'A plan'}, as ${format === 'md' ? 'Markdown' : 'CSV'}: ${JSON.stringify(planSource)}`;
  await store.securityLog.record({ kind: 'EXPORTED', metalakeId, actor, detail });
  if (format === 'md') return file(name, planMarkdown(review));
  // A row for each person and object can be gigabytes, so it is written as it is read.
  return file(name, planCsv(review));
}
