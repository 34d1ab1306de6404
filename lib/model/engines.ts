/** The engines that can be imported from and rolled out to. Their code is in lib/connectors, which a browser cannot load. */

interface EngineProperties {
  readonly name: string;
  /** The server runs statements on the engine. The command, run beside the engine, writes a file of rules. */
  readonly appliedBy: 'server' | 'command';
  /** What one step of a rollout is called, and what follows it when it is printed. */
  readonly step: { readonly noun: string; readonly end: string };
  /** It finds nothing under a name in another letter case. */
  readonly isCaseSensitive: boolean;
  readonly url: {
    /** Each scheme, with its default port. */
    readonly ports: Readonly<Record<string, number>>;
    /** What may follow the "?", beside the user and the password. */
    readonly settings: readonly string[];
    readonly needsDatabase: boolean;
    /** For a target whose URL names no user, if the engine takes any name. */
    readonly defaultUser?: string;
    /** The form that links a target shows these two. */
    readonly example: string;
    readonly hint: string;
  };
}

const KNOWN = {
  postgresql: {
    name: 'PostgreSQL',
    appliedBy: 'server',
    step: { noun: 'statement', end: ';' },
    isCaseSensitive: true,
    url: {
      ports: { 'postgresql:': 5432 },
      settings: ['sslmode', 'sslrootcert'],
      needsDatabase: true,
      example: 'postgresql://USER@HOST:PORT/DATABASE',
      hint: 'Of a user who may create roles, and grant on the tables.',
    },
  },
  trino: {
    name: 'Trino',
    appliedBy: 'command',
    step: { noun: 'rule', end: '' },
    isCaseSensitive: false,
    url: {
      ports: { 'http:': 80, 'https:': 443 },
      settings: [],
      needsDatabase: false,
      defaultUser: 'tagwarden',
      example: 'https://USER@HOST:PORT/CATALOG',
      hint: 'Without a catalog, Trino’s has the same name as ours.',
    },
  },
} as const satisfies Record<string, EngineProperties>;

export type EngineKind = keyof typeof KNOWN;
export type KindAppliedByCommand = {
  [Kind in EngineKind]: (typeof KNOWN)[Kind]['appliedBy'] extends 'command' ? Kind : never;
}[EngineKind];

export const ENGINES: Readonly<Record<EngineKind, EngineProperties>> = KNOWN;
export const ENGINE_KINDS = Object.keys(ENGINES) as EngineKind[];

export const isEngineKind = (name: string): name is EngineKind => Object.hasOwn(ENGINES, name);

export const isAppliedByServer = ({ kind }: { readonly kind: EngineKind }): boolean =>
  ENGINES[kind].appliedBy === 'server';

/** The names of those engines, for a sentence. */
export const enginesAppliedBy = (who: EngineProperties['appliedBy']): string =>
  Object.values(ENGINES)
    .flatMap(({ name, appliedBy }) => (appliedBy === who ? [name] : []))
    .join(' or ');
