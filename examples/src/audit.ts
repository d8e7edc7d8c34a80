import { createRuntime, verifyExport } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';

const runtime = createRuntime({ model: scriptedModel(['Order 7 is paid.']) });
const { sessionId } = await runtime.run({ text: 'Is order 7 paid?' });

const publicKeys = await runtime.publicKeys(); // give these to the auditor by another route
const { head } = await runtime.verify(sessionId); // keep this outside the database
const exported = await runtime.export(sessionId); // plain JSON

const { ok, problems } = await verifyExport(exported, { publicKeys, head });
console.log(ok, problems);

const forged: unknown = JSON.parse(JSON.stringify(exported).replace('is paid', 'is unpaid'));
console.log((await verifyExport(forged, { publicKeys })).problems[0]?.message);
