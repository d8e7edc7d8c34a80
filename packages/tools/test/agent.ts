import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { localWorkspace } from '@tollgate/adapter-local';
import { createRuntime } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { onTestFinished } from 'vitest';
import { builtinTools } from '../src/index.ts';

export const tools = Object.values(builtinTools);

/** Lets commands use the Node that runs the tests, wherever it is installed. */
export const WITH_NODE = { commands: { toolchains: [dirname(dirname(process.execPath))] } };

/** A workspace inside a scratch folder, so that `../name` is outside it and still ours. */
export function project(files = {}, options = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-tools-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  const root = join(folder, 'root');
  const at = (path) => join(root, path);
  fs.mkdirSync(root);
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), content);
  }
  const workspace = localWorkspace(root, options);
  return {
    root,
    at,
    workspace,
    textAt: (path) => fs.readFileSync(at(path), 'utf8'),
    call: (name, args, more) => callOnce(name, args, { workspace, ...more }),
  };
}

/** Runs a scripted model that has every built-in tool, and by default may use them all. */
export async function play(script, options) {
  const model = scriptedModel(script);
  const runtime = createRuntime({ model, tools, defaultDecision: 'allow', ...options });
  onTestFinished(() => runtime.close());
  const result = await runtime.run({ sessionId: 'test', text: 'Go.' });
  const replies = model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  return { model, runtime, result, replies, receipts: await runtime.receipts('test') };
}

export const step = (name, args) => ({ calls: [{ name, args }] });

/** Makes one call, and gives what the model was told, with the code if it failed. */
export async function callOnce(name, args, options) {
  const { replies, receipts } = await play([step(name, args), 'Done.'], options);
  const [receipt] = receipts;
  return { ...replies[0], code: receipt.outcome.code, receipt };
}

/** A loopback server that keeps the paths it is asked for. */
export async function serve(handle, address = '127.0.0.1') {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    handle(request, response);
  });
  await new Promise((resolve) => server.listen(0, address, resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://${address}:${server.address().port}`, paths };
}
