/** From `support/agent.ts`. An import would load that file again, and start a second agent. */
declare const support: import('@tollgate/server').Handler;
const handle = (request: Request): Promise<Response> => support.fetch(request);
export { handle as GET, handle as POST };
