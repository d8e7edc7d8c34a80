import preset from '@tollgate/presets/vitest';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: preset.ssr,
  test: {
    globalSetup: ['test/set-up.ts'],
    isolate: false,
    // The work is done by child processes, so both processors get a file.
    maxWorkers: 2,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
