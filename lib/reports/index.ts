export { planCsv } from './csv';
export { findingJson, namesIn, reviewJson } from './json';
export type { FindingJson, ReviewJson } from './json';
export { jsonWithList, reviewJsonLines } from './json-lines';
export { markdownLines, planMarkdown } from './markdown';
export { byUsers, moveGroups, newColumnGroups, riskGroups, summarySentence } from './outline';
export type { MoveGroup, Reach } from './outline';
