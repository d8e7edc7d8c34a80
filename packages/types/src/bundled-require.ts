// A module imports this before any dependency that is written as CommonJS and requires Node's own
// modules. esbuild leaves those `require` calls in an ES module, where they need a global of that name.

// The address is missing in a CommonJS bundle, which has a `require`.
const url = import.meta.url as string | undefined;
const isBundled = url !== undefined && !/\/bundled-require\.[jt]s\b/.test(url);

if (isBundled && !('require' in globalThis))
  Object.assign(globalThis, { require: process.getBuiltinModule('module').createRequire(url) });
