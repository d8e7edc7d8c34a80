import preset from '@tollgate/presets/vitest';

// No test here replaces a module, so the files share one load of the sources.
export default { ...preset, test: { ...preset.test, isolate: false } };
