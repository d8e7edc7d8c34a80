export { default } from './tooling/presets/eslint.js';
