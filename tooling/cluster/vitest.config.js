import preset from '@tollgate/presets/vitest';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: preset.ssr,
  test: {
    globalSetup: [...preset.test.globalSetup, 'test/services.ts'],
    // Heartbeats have real deadlines, so the files do not compete for the processor.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 120_000 } },
  },
});
