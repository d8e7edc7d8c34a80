// A worker for the cluster benchmark. It tells its parent when a slow model call begins.
import { postgresJournal } from '@tollgate/adapter-postgres';
import { temporalEngine } from '@tollgate/adapter-temporal';
import { ed25519Signer } from '@tollgate/ports';
import { payingRuntime } from './cluster-workload.ts';
import type { Placement } from './cluster-workload.ts';

const { url, address, name, key } = JSON.parse(process.argv[2] ?? '') as Placement;
const journal = await postgresJournal({ url, schema: name, signer: ed25519Signer(key) });
const runtime = payingRuntime(journal, (text) => console.log(`began ${text}`));
await temporalEngine({ address, taskQueue: name }).work(runtime);
console.log('ready');
