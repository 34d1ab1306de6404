// What each folder may import. docs/architecture.md has the same as a table.
const RULES = ['lib/model', 'lib/engine', 'lib/changes'];

/**
 * What each folder may import of ours, beside itself. `app` may import anything.
 * @type {Record<string, { to: string[], typesFrom?: string[] }>}
 */
const LAYERS = {
  'lib/model': { to: [] },
  'lib/engine': { to: ['lib/model'] },
  'lib/changes': { to: ['lib/model', 'lib/engine'] },
  'lib/reports': { to: ['lib/model', 'lib/engine'] },
  'lib/library': { to: [...RULES, 'lib/reports'] },
  'lib/operations': { to: ['lib/model', 'lib/engine', 'lib/store'] },
  'lib/disk': { to: [] },
  'lib/store': { to: [...RULES, 'lib/connectors', 'lib/disk'], typesFrom: ['lib/sources'] },
  'lib/auth': { to: ['lib/model', 'lib/changes', 'lib/store'] },
  'lib/sources': { to: RULES },
  'lib/targets': { to: RULES },
  'lib/connectors': { to: [...RULES, 'lib/sources', 'lib/targets', 'lib/disk'] },
  'lib/services': { to: ['lib/(?!cli/|server/)[^/]+'] },
  'lib/server': { to: ['lib/(?!cli/)[^/]+', 'package.json'] },
  'lib/cli': { to: ['lib', 'package.json'] },
  components: {
    to: ['lib/model'],
    typesFrom: ['lib/engine', 'lib/services', 'lib/sources', 'lib/server/rest', 'app/.+actions\\.ts'],
  },
};

/** These run in a browser as well as on the server. */
const PORTABLE = '^lib/(model|engine|library)/';

/** @param {string[]} paths */
const within = (paths) => `^(${paths.join('|')})(/|$)`;

/** @type {import('dependency-cruiser').IRegularForbiddenRuleType[]} */
const rules = [
  ...Object.entries(LAYERS).flatMap(([folder, { to, typesFrom = [] }]) => {
    /** @type {import('dependency-cruiser').IRegularForbiddenRuleType['to'][]} */
    const refused = [
      { pathNot: [within([folder, ...to, ...typesFrom]), 'node_modules/'], dependencyTypesNot: ['core', 'unknown'] },
    ];
    if (typesFrom.length > 0) refused.push({ path: within(typesFrom), dependencyTypesNot: ['type-only'] });
    return refused.map((to) => ({ name: 'layers', from: { path: within([folder]) }, to }));
  }),
  { name: 'portable', from: { path: PORTABLE }, to: { dependencyTypes: ['core'] } },
  {
    name: 'portable',
    from: { path: PORTABLE },
    to: { path: 'node_modules/(react|react-dom|next|next-auth|prisma|@prisma|pg)/' },
  },
  {
    name: 'engine-index',
    from: { pathNot: '^lib/engine/' },
    to: { path: '^lib/engine/', pathNot: '^lib/engine/index\\.ts$' },
  },
  { name: 'no-circular', from: {}, to: { circular: true } },
];

/** @type {import('dependency-cruiser').IConfiguration} */
const config = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    exclude: '\\.test\\.ts$',
    doNotFollow: { path: ['node_modules', '^lib/store/generated/'] },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
    skipAnalysisNotInRules: true,
  },
};

export default config;
