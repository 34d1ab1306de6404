/** What may be shown of credentials and of the security log. Times are milliseconds since the epoch. */

export interface TokenSummary {
  readonly id: number;
  readonly name: string;
  readonly createdBy: string;
  readonly createdAt: number;
  readonly expiresAt: number;
  /** To within `LIMITS.tokenUseSeconds`. */
  readonly lastUsedAt?: number;
}

/** Each kind of event, with what the console calls it. */
export const SECURITY_LABELS = {
  SIGNED_IN: 'Signed in',
  SIGN_IN_FAILED: 'Sign-in failed',
  SIGNED_OUT: 'Signed out',
  TOKEN_MADE: 'Token made',
  TOKEN_REVOKED: 'Token revoked',
  INVITED: 'Invited',
  INVITATION_VOIDED: 'Invitation cancelled',
  ACCOUNT_CONFIRMED: 'Account confirmed',
  PASSWORD_RESET: 'Password reset',
  PASSWORD_SET: 'Password set',
  IDENTITY_LINKED: 'Single sign-on linked',
  IDENTITY_UNLINKED: 'Single sign-on unlinked',
  GROUPS_NOT_SYNCED: 'Groups not updated',
  ATTRIBUTES_NOT_SYNCED: 'Attributes not updated',
  UNLOCK_LINK_MADE: 'Unlock link made',
  WRITE_REFUSED: 'Change refused',
  EXPORTED: 'Exported',
  CONNECTION_SET: 'Connection set up',
  CONNECTION_DELETED: 'Connection deleted',
  TARGET_LINKED: 'Target set up',
  TARGET_UNLINKED: 'Target unlinked',
  ROLLED_OUT: 'Rolled out',
  HASH_KEY_RESET: 'Hashing key reset',
};
export type SecurityKind = keyof typeof SECURITY_LABELS;
export const SECURITY_KINDS = Object.keys(SECURITY_LABELS) as SecurityKind[];

export interface SecurityEvent {
  readonly id: number;
  readonly at: number;
  readonly kind: SecurityKind;
  /** Absent when nobody has proved who they are. */
  readonly actor?: string;
  readonly viaToken: boolean;
  /** The user whose credential the event is about. */
  readonly user?: string;
  readonly detail: string;
  /** It belongs to no metalake, and only the server's administrator sees it. */
  readonly isServerWide: boolean;
}

export interface SecurityQuery {
  readonly kind?: SecurityKind;
  /** Part of the event's label, the actor, the user or the detail. */
  readonly search?: string;
  readonly skip: number;
  readonly take: number;
}

export interface SecurityPage {
  /** The newest first. */
  readonly events: readonly SecurityEvent[];
  readonly total: number;
}

/** Who someone is at an OpenID Connect provider. */
export interface Identity {
  readonly issuer: string;
  readonly subject: string;
}

/** The id under which next-auth knows the provider. It is part of the callback's URL. */
export const SIGN_ON_PROVIDER = 'oidc';

/** Why a single sign-on gave no session. */
export type SignOnFault =
  'NoUser' | 'NoName' | 'NameTaken' | 'Disabled' | 'LinkedElsewhere' | 'OtherDomain' | 'BadClaims' | 'Failed';

/** The header in which the server passes a caller's address on to sign-in. */
export const ADDRESS_HEADER = 'x-tagwarden-address';

/** The secret is in the fragment, which reaches no log of a proxy. */
export const unlockPath = (secret: string): string => `/signin#${secret}`;

/** The secret part of a link. */
export interface Invitation {
  /** The secret cannot be read again. */
  readonly secret: string;
  readonly expiresAt: number;
}

/** What is left to do about a user's first sign-in. */
export interface InvitationStatus {
  /** They have never had a way in, or have only a link. `obstacle` says why the viewer cannot invite them. */
  readonly newcomer?: { readonly obstacle?: string; readonly linkExpiresAt?: number };
  /** They came by the link of an owner or a keeper of users, who has no name here once deleted. */
  readonly unconfirmed?: { readonly inviter?: string };
}

/** The credentials that one user has. */
export interface CredentialsSummary {
  readonly kind: 'person' | 'service' | 'administrator';
  readonly enabled: boolean;
  readonly hasPassword: boolean;
  /** The server's environment sets the password. */
  readonly isPasswordFixed: boolean;
  /** When an unused invitation or reset link expires. */
  readonly linkExpiresAt?: number;
  /** The label of the server's single sign-on, if it has one. */
  readonly provider?: string;
  readonly identity?: Identity;
  readonly tokens: readonly TokenSummary[];
}
