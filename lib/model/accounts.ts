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
  'WRITE_REFUSED',
  'EXPORTED',
] as const;
export type SecurityKind = (typeof SECURITY_KINDS)[number];

export interface SecurityEvent {
  readonly id: number;
  readonly at: number;
  readonly kind: SecurityKind;
  /** Absent when nobody has proved who they are. */
  readonly actor?: string;
  readonly viaToken: boolean;
  /** Whose credential it is about. */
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
