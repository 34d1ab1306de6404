import { planCsv, planMarkdown } from '../../reports';
import type { Context } from '../view';
import { type PlanSource, reviewFor } from './source';

/** As much of a plan as the requester may see, as a file. The CSV can be gigabytes, so it is made as it is read. */
export async function exportPlan(
  context: Context,
  source: PlanSource,
  format: 'csv' | 'md',
): Promise<{ partial: boolean; body: string | Iterable<string> }> {
  const review = await reviewFor(context, source);
  const what = `${review.partial ? 'Part of a plan' : 'A plan'}, as ${format === 'md' ? 'Markdown' : 'CSV'}`;
  await context.requester.recordExport(`${what}: ${JSON.stringify(source)}`);
  return { partial: review.partial, body: format === 'md' ? planMarkdown(review) : planCsv(review) };
}
