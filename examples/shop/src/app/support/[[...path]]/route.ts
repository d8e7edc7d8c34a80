import { support } from '../../../support/agent.ts';

const handle = (request: Request): Promise<Response> => support().fetch(request);
export { handle as GET, handle as POST };
