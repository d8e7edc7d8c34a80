#!/usr/bin/env node
// Joins a package's own modules into one for each entry point, apart from its lazy imports.
// Node spends about as long finding and linking a small module as a large one, so the packages that
// every run loads are built this way. `tsc` still writes their declarations.
import { readFileSync } from 'node:fs';
import { build } from 'esbuild';

const { exports: entries } = JSON.parse(readFileSync('package.json', 'utf8'));

await build({
  entryPoints: Object.values(entries).map((entry) => entry['@tollgate/source']),
  outbase: 'src',
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  target: 'node20.19',
  format: 'esm',
  logLevel: 'warning',
});
