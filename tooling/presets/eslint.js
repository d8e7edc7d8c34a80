import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['**/dist', '**/.next', '**/.turbo', '**/next-env.d.ts'] },
  { languageOptions: { globals: globals.node } },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['**/src/**/*.ts', '**/src/**/*.tsx', 'packages/server/console/**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { project: './tsconfig.json', tsconfigRootDir: process.cwd() },
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      // `return step()` is how the fold and the loop leave a switch.
      '@typescript-eslint/no-confusing-void-expression': 'off',
      // A port is asynchronous even where one adapter of it has nothing to wait for.
      '@typescript-eslint/require-await': 'off',
    },
  },
  {
    files: ['packages/server/console/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { project: './packages/server/console/tsconfig.json' } },
  },
  {
    files: ['examples/shop/src/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { project: './examples/shop/tsconfig.json' } },
  },
);
