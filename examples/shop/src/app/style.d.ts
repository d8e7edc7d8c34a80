// Next.js's own declarations would also require `NODE_ENV` of every environment in the packages.
declare module '*.css';
