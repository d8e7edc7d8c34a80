/** What each package may import besides `types` and `ports`. Imports only run down this table. */
const MAY_IMPORT = {
  'apps/cli': ['automations', 'gateway', 'host', 'runtime', 'server', 'testing'],
  'apps/server': ['automations', 'console', 'host', 'runtime'],
  'apps/console': [],
  'apps/gateway': ['config-file', 'adapter-[a-z]+'],
  'packages/host': ['automations', 'config-file', 'runtime', 'toolset', 'tools', 'adapter-[a-z]+'],
  'packages/automations': ['runtime', 'toolset'],
  'packages/runtime': ['toolset', 'media'],
  'packages/tools': ['toolset'],
  'packages/adapter-mcp': ['toolset'],
  'packages/adapter-infra': ['adapter-models'],
  'packages/config-file': [],
  'packages/toolset': [],
  'packages/media': [],
  'packages/adapter-models': [],
  'packages/adapter-local': [],
  'packages/adapter-otel': [],
  'packages/adapter-postgres': [],
  'packages/adapter-sqlite': [],
  'packages/adapter-temporal': [],
  'packages/testing': [],
  'packages/ports': [],
};

const oneWay = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  name: `one-way:${folder}`,
  from: { path: `^${folder}/` },
  to: {
    path: '^(packages|apps)/',
    pathNot: [`^${folder}/`, `^(packages|apps)/(${['types', 'ports', ...allowed].join('|')})/`],
  },
}));

const forbidden = [
  ...oneWay,
  {
    name: 'listed-in-the-table',
    from: { pathNot: `^(${Object.keys(MAY_IMPORT).join('|')})/` },
    to: { path: '^(packages|apps)/', pathNot: '^packages/types/' },
  },
  { name: 'no-circles', from: {}, to: { circular: true } },
  { name: 'resolvable', from: {}, to: { couldNotResolve: true } },
  {
    name: 'core-opens-no-file-or-socket',
    from: { path: '^packages/(runtime|toolset|media|ports|types)/' },
    to: {
      dependencyTypes: ['core'],
      pathNot: '^(node:)?(crypto|events|util|vm|worker_threads|zlib|(stream|timers)/promises)$',
    },
  },
];

export default {
  forbidden: forbidden.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    exclude: '^(packages|apps)/[^/]+/(dist|test|vitest.config.js)',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['@tollgate/source', 'import', 'node', 'default', 'types'],
    },
  },
};
