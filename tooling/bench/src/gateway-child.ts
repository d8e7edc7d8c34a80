// One of the two servers of the gateway benchmark. It sends its address to its parent.
import { startGateway } from '@tollgate/gateway';
import { scriptedModelServer } from '@tollgate/testing';

const ANSWER = 'The refund has been paid. '.repeat(10);

const [role, cwd] = process.argv.slice(2);
process.on('disconnect', () => process.exit());
process.send?.(
  role === 'model'
    ? (await scriptedModelServer(() => ANSWER, { apiKey: process.env.KEY })).baseUrl
    : (await startGateway({ cwd, log: process.stderr })).url,
);
