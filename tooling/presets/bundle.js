#!/usr/bin/env node
// Joins a package's own modules into dist/index.js, leaving its dependencies and lazy imports apart.
// Node spends about as long finding and linking a small module as a large one, so the packages that
// every run loads are built this way. `tsc` still writes their declarations.
import { build } from 'esbuild';

await build({
  entryPoints: ['src/index.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  target: 'node20.19',
  format: 'esm',
  logLevel: 'warning',
});
