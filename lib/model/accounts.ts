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

export const SECURITY_KINDS = [
  'SIGNED_IN',
  'SIGN_IN_FAILED',
  'SIGNED_OUT',
  'TOKEN_MADE',
  'TOKEN_REVOKED',
  'INVITED',
  'PASSWORD_RESET',
  'PASSWORD_SET',
  'IDENTITY_LINKED',
  'IDENTITY_UNLINKED',
  'GROUPS_NOT_SYNCED',
  'UNLOCK_LINK_MADE',
  'WRITE_REFUSED',
  'EXPORTED',
  'CONNECTION_SET',
  'CONNECTION_DELETED',
  'TARGET_LINKED',
  'TARGET_UNLINKED',
  'ROLLED_OUT',
  'HASH_KEY_RESET',
] as const;
export type SecurityKind = (typeof SECURITY_KINDS)[number];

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
  /** Part of the actor, the user or the detail. */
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
