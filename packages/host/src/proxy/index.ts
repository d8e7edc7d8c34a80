// The MCP server in front of a runtime. It is slow to load, so import it only to start one.
// For Tollgate's own packages. Nothing here is public: any release may change it.
export { proxyEndpoint } from './http.ts';
export type { ProxyEndpoint } from './http.ts';
export type { ProxyOptions } from './server.ts';
export { serveProblem, startProxy } from './stdio.ts';
export type { RunningProxy } from './stdio.ts';
export type { Visitor } from './visitor.ts';
