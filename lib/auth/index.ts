export type { Actor } from '../store';
export { makeUnlockLink } from './unlock';
export { metalakesOf } from './metalakes';
export { acceptInvitation, invite, readInvitation } from './invitations';
export { confirmAccount, invitationStatus } from './newcomers';
export { linkIdentity, startLinking, unlinkIdentity } from './oidc/linking';
export { credentialsOf, readSecurityLog } from './overview';
export { changePassword, hasPassword, setPassword } from './passwords';
export { checkNewToken, createToken, listTokens, NewToken, revokeToken } from './tokens';
