import preset from '@tollgate/presets/vitest';

// One test replaces the module `sharp`, so each file loads the sources anew.
export default { ...preset, test: { ...preset.test, isolate: true } };
