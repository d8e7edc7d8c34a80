// Claims a session, and appends large records to it until that fails.
import { postgresJournal } from '@tollgate/adapter-postgres';
import { ed25519Signer } from '@tollgate/ports';

const { url, schema, key } = JSON.parse(process.argv[2]);
const journal = await postgresJournal({ url, schema, signer: ed25519Signer(key) });
const claim = await journal.claim('one');
const guards = [{ sessionId: 'parent', inboxSequence: 100 }];
try {
  for (let sequence = 1; sequence <= 10_000; sequence++) {
    const records = [{ sequence, body: 'child'.repeat(20_000), hash: 'hash' }];
    await claim.append({ records, guards, status: 'active', time: 1, inboxRead: 0 });
    if (sequence === 3) console.log('writing');
  }
} catch (error) {
  console.log(error.code);
}
// The journal is left open: it must not keep the process alive.
