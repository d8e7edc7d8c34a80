import { postgresJournal } from '@tollgate/adapter-postgres';
import { ed25519Signer } from '@tollgate/ports';
import { serveCalls } from '../../../../packages/runtime/test/calls/caller.ts';

const { url, schema, key } = JSON.parse(process.argv[2]);
serveCalls(await postgresJournal({ url, schema, signer: ed25519Signer(key) }), 'ledger');
