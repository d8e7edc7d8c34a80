import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const CONFORMANCE = 'test/conformance/**/*.test.ts';
const BROWSER = 'test/browser/**/*.test.ts';
const INSTALL = 'test/install/**/*.test.ts';
const SANDBOX = 'test/**/sandbox/**/*.test.ts';

export default defineConfig({
  // Workspace packages resolve to their sources, so tests need no build.
  ssr: { resolve: { conditions: ['@tollgate/source', 'node'] } },
  test: {
    globalSetup: [join(import.meta.dirname, 'global-setup.js')],
    // A package's test files share one load of its sources, so nothing may stay replaced.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    // Only a guard against hangs: many tests start real processes, on machines of any speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [BROWSER, CONFORMANCE, INSTALL, SANDBOX],
        },
      },
      { extends: true, test: { name: 'conformance', include: [CONFORMANCE] } },
      { extends: true, test: { name: 'browser', include: [BROWSER] } },
      { extends: true, test: { name: 'install', include: [INSTALL] } },
      { extends: true, test: { name: 'sandbox', include: [SANDBOX] } },
    ],
  },
});
