import { describe, expect, it } from 'vitest';
import { call, project, serve } from './project.ts';

const LONG = ['1790000000000000123', '98765432109876.54'];
const naming = (number) => expect.stringMatching(new RegExp(`${number}.*give it as text`, 's'));

const automation = (value) => `name: job
objective: Read.
inputs:
  amount: { type: number, default: ${value} }
body: { type: tool, id: read, tool: read_file, inputs: { path: job.yaml } }
`;

describe.each(LONG)('the number %s is refused', (number) => {
  it("in a model's call, and in an approver's edit", async () => {
    const work = project();
    const model = await serve([
      call('write_file', `{"path":"a.txt","content":"a","n":${number}}`),
      call('write_file', { path: 'a.txt', content: 'a' }),
    ]);
    const [{ id }] = (await work.run('run', 'Go', '--json', ...model.flags)).json().waiting;
    expect(model.requests[1].messages.at(-1).text).toEqual(naming(number));
    const edit = `{"path":"a.txt","content":"a","n":${number}}`;
    expect(await work.run('approve', id, '--args', edit)).toMatchObject({
      code: 2,
      stderr: naming(number),
    });
  });

  it("in an automation's file, and in its input", async () => {
    const work = project({ 'job.yaml': automation('1.50'), 'long.yaml': automation(number) });
    const { stderr } = await work.run('automation', 'check', 'long.yaml');
    expect(stderr).toEqual(naming(`long.yaml:4: .*${number}`));
    await work.run('automation', 'publish', 'job.yaml');
    await work.run('automation', 'grant', 'job', '--by', 'owner');
    const ran = await work.run('automation', 'run', 'job', '--input', `amount=${number}`);
    expect(ran).toMatchObject({ code: 2, stderr: naming(number) });
  });
});

it('gives an MCP server its unquoted arguments and variables as they were typed', async () => {
  const typed = ['3.10', '007', '0x10', '1e3', '1.0', '+1', '.5', 'True', '8080', ...LONG];
  const work = project({
    'server.cjs': `require('fs').writeFileSync('seen', JSON.stringify([process.argv.slice(2), process.env.V]))`,
    'tollgate.yaml': `mcpServers:
  shop:
    command: ${process.execPath}
    args: [server.cjs, ${typed.join(', ')}]
    env: { V: 3.10 }
`,
  });
  await work.run('run', 'Go', ...(await serve([])).flags);
  expect(JSON.parse(work.read('seen'))).toEqual([typed, '3.10']);
});
