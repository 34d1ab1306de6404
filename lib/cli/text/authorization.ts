import type { Authorization } from '../../changes/authority/authorization';
import { quote } from '../../model/values';
import { prose } from '../../reports/markdown';
import { indented } from './words';

function outcome(user: string, { authorized, proposable }: Authorization): string {
  if (authorized) return `${quote(user)} may make this change.`;
  return `${quote(user)} may not make this change${proposable ? ', but can propose it' : ''}.`;
}

export const authorizationText = (user: string, authorization: Authorization): string[] => [
  outcome(user, authorization),
  ...indented(authorization.refusal),
];

export const authorizationMarkdown = (user: string, authorization: Authorization): string[] => [
  '### Authority',
  '',
  prose(outcome(user, authorization)),
  '',
  ...authorization.refusal.map((sentence) => `- ${prose(sentence)}`),
];
