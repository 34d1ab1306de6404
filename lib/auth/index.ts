export type { Actor } from '../store';
export { currentActor, requireActor } from './current-actor';
export { metalakesOf, openMetalake } from './metalakes';
export { hasPassword, setPassword } from './passwords';
export { createToken, listTokens, NewToken, revokeToken } from './tokens';
