import { LLMock } from '@copilotkit/aimock';
import { describe, expect, it, onTestFinished } from 'vitest';
import { project, serve } from './project.ts';

async function provider(apiKeys?) {
  const mock = new LLMock({ port: 0, auth: apiKeys && { apiKeys } });
  mock.on({ hasToolResult: true }, { content: 'It says hello.' });
  mock.on({}, { toolCalls: [{ name: 'read_file', arguments: '{"path":"a.txt"}' }] });
  await mock.start();
  onTestFinished(() => mock.stop());
  return mock;
}

const PROVIDERS = [
  ['anthropic/claude-sonnet-4-5', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY', '/v1/messages'],
  [
    'google/gemini-2.5-pro',
    'GOOGLE_GEMINI_BASE_URL',
    'GEMINI_API_KEY',
    '/v1beta/models/gemini-2.5-pro:stream',
  ],
  ['openai/gpt-5', 'OPENAI_BASE_URL', 'OPENAI_API_KEY', '/v1/responses'],
];

describe.each(PROVIDERS)('%s', (name, addressVariable, keyVariable, path) => {
  it('does a task with its usual variables, and names the one that is missing or wrong', async () => {
    const mock = await provider(['right']);
    const work = project({ 'a.txt': 'hello' });
    work.env[addressVariable] = mock.url;
    work.env.TOLLGATE_API_KEY = 'right';
    expect(await work.run('run', 'Read', '--model', name)).toMatchObject({
      code: 2,
      stderr: `--model: set the environment variable ${keyVariable}, which is empty.\n`,
    });

    work.write('tollgate.yaml', `model: ${name}`);
    work.env[keyVariable] = 'wrong';
    expect((await work.run('run', 'Read')).stderr).toContain(`set a valid one in ${keyVariable}.`);

    work.env[keyVariable] = 'right';
    expect(await work.run('run', 'Read')).toMatchObject({ code: 0, stdout: 'It says hello.\n' });
    expect(mock.getLastRequest().path).toContain(path);
  });
});

describe('choosing a model', () => {
  it('finds ollama through OLLAMA_HOST, and sends it no key', async () => {
    const mock = await provider();
    const work = project({ 'a.txt': 'hello' });
    Object.assign(work.env, { OLLAMA_HOST: new URL(mock.url).host, TOLLGATE_API_KEY: 'other' });
    expect((await work.run('run', 'Read', '--model', 'ollama/team/qwen3:8b')).code).toBe(0);
    const { body, headers } = mock.getLastRequest();
    expect([body.model, headers.authorization]).toEqual(['team/qwen3:8b', undefined]);
  });

  it("gives a server its own name for a model, even one that looks like a provider's", async () => {
    const mock = await provider();
    await project().run('run', 'Read', '--base-url', `${mock.url}/v1`, '--model', 'openai/gpt-oss');
    expect(mock.getLastRequest()).toMatchObject({
      path: '/v1/chat/completions',
      body: { model: 'openai/gpt-oss' },
    });
  });

  it("moves a session to a provider, and the file's key stays behind", async () => {
    const first = await serve(['Hello.'], { apiKey: 'mine' });
    const mock = await provider();
    const work = project({
      'tollgate.yaml': 'model: { baseUrl: ' + first.baseUrl + ', apiKeyEnv: MINE }',
    });
    Object.assign(work.env, { MINE: 'mine', OLLAMA_HOST: mock.url });
    expect((await work.run('run', 'Hi', '--session', 's', ...first.flags)).code).toBe(0);
    expect((await work.run('run', 'Read', '--session', 's', '--model', 'ollama/qwen3')).code).toBe(
      0,
    );
    expect(mock.getLastRequest().headers.authorization).toBeUndefined();
  });

  it('falls back to a provider when the server is down', async () => {
    const down = await serve([]);
    await down.close();
    const work = project({ 'tollgate.yaml': 'model: { maxRetries: 0, fallback: ollama/qwen3 }' });
    work.env.OLLAMA_HOST = (await provider()).url;
    expect((await work.run('run', 'Read', ...down.flags)).stdout).toBe('It says hello.\n');
  });
});
