export type { Actor } from '../store';
export { currentActor, requireActor } from './current-actor';
export { metalakesOf, openMetalake } from './metalakes';
export { acceptInvitation, invite, readInvitation } from './invitations';
export { linkIdentity, startLinking, unlinkIdentity } from './oidc/linking';
export { currentProof } from './options';
export { credentialsOf, readSecurityLog } from './overview';
export { changePassword, hasPassword, setPassword } from './passwords';
export { checkNewToken, createToken, listTokens, NewToken, revokeToken } from './tokens';
