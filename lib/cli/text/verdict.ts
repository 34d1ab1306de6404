import type { Authorization } from '../../changes/authority/authorization';
import { quote } from '../../model/values';
import { prose } from '../../reports/markdown';
import { indented } from './words';

function outcome(user: string, { authorized, proposable }: Authorization): string {
  if (authorized) return `${quote(user)} may make this change.`;
  return `${quote(user)} may not make this change${proposable ? ', but can propose it' : ''}.`;
}

export const verdictText = (user: string, verdict: Authorization): string[] => [
  outcome(user, verdict),
  ...indented(verdict.refusal),
];

export const verdictMarkdown = (user: string, verdict: Authorization): string[] => [
  '### Authority',
  '',
  prose(outcome(user, verdict)),
  '',
  ...verdict.refusal.map((sentence) => `- ${prose(sentence)}`),
];
