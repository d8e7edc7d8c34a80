// Refunds orders in four sessions at once, and catches the index up all the while.
import { postgresJournal } from '@tollgate/adapter-postgres';
import { ed25519Signer } from '@tollgate/ports';
import { refundOf, shopOn } from './shop.ts';

const { url, schema, key, name, rounds } = JSON.parse(process.argv[2]);
const runtime = shopOn(await postgresJournal({ url, schema, signer: ed25519Signer(key) }));
const state = { isCalling: true };

async function callIn(sessionId) {
  for (let round = 0; round < rounds; round++) {
    const { callId } = await runtime.call(refundOf(`${sessionId} ${round}`, { sessionId }));
    console.log(`finished ${callId}`);
  }
}

async function catchUp() {
  while (state.isCalling) await runtime.updateIndex();
}

const catchingUp = catchUp();
await Promise.all([1, 2, 3, 4].map((lane) => callIn(`${name}-${lane}`)));
state.isCalling = false;
await catchingUp;
await runtime.close();
