#!/usr/bin/env node
// Joins a package's own modules into one for each entry point, apart from its lazy imports.
// Node spends about as long finding and linking a small module as a large one, so the packages that
// every run loads are built this way. `tsc` still writes their declarations.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const { exports: entries } = JSON.parse(readFileSync('package.json', 'utf8'));

// A chunk is named by its content, so one from an earlier build would stay, and be packed.
mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) if (name.endsWith('.js')) rmSync(`dist/${name}`);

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
