export default {
  agentRules: false,
  // The repository's `pnpm check` does this, against the packages' sources.
  typescript: { ignoreBuildErrors: true },
  // These only make the build quicker.
  experimental: {
    serverMinification: false,
    turbopackSourceMaps: false,
    turbopackFileSystemCacheForBuild: false,
  },
};
