import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { connectMcpServers } from '../../src/index.ts';

const ARGUMENTS = { server__add_numbers: { a: 2, b: 3 } };

const connection = await connectMcpServers({ server: { url: process.argv.at(-1) } });
try {
  const { tools } = connection;
  const steps = tools.map(({ entry: { name } }) => ({
    calls: [{ name, args: ARGUMENTS[name] ?? {} }],
  }));
  const model = scriptedModel([...steps, 'Done']);
  await createRuntime({ journal: memoryJournal(), model, tools, defaultDecision: 'allow' }).run({
    text: 'Call each tool',
  });
  model.assertDone();
  const failed = model.requests.at(-1).messages.find(({ isError }) => isError);
  if (failed) throw new Error(failed.text);
} finally {
  await connection.close();
}
