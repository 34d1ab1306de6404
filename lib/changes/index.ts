export type { Change } from '../model/change';
export { loadSqlParser } from '../model/sql';
export { ADMINISTRATOR, withAdministrator } from './administrator';
export { apply } from './apply';
export { authorize, isMetalakeOwner, type Actor } from './authorize';
export { dependents, type Dependent } from './dependents';
export { loadBundle } from './load';
export { refreshSample } from './sample';
export { seesEveryone } from './visibility';
