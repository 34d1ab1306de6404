export type { Change } from '../model/change';
export { loadSqlParser } from '../model/sql';
export { ADMINISTRATOR, keepingAdministrator, withAdministrator } from './administrator';
export { apply } from './apply';
export * from './authority';
export { dependents, type Dependent } from './dependents';
export { loadBundle } from './load';
export { refreshSample } from './sample';
export * from './visibility';
