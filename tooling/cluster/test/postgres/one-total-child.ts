import { postgresJournal } from '@tollgate/adapter-postgres';
import { ed25519Signer } from '@tollgate/ports';
import { serveLimitedCalls } from '../../../../packages/runtime/test/calls/limited-caller.ts';

const { url, schema, key } = JSON.parse(process.argv[2]);
serveLimitedCalls(await postgresJournal({ url, schema, signer: ed25519Signer(key) }), 'ledger');
