// A scripted model in a process of its own. Each request's step is asked of the parent.
import { once } from 'node:events';
import { scriptedModelServer } from '@tollgate/testing';

async function askParent(request) {
  process.send(request);
  const [step] = await once(process, 'message');
  return step;
}

const { baseUrl } = await scriptedModelServer(askParent, { apiKey: process.env.PROVIDER_KEY });
process.on('disconnect', () => process.exit());
process.send(baseUrl);
