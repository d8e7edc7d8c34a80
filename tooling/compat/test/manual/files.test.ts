import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { startShop } from '../mcp-server.ts';
import { configurationFor, startModel } from '../model.ts';
import { testPromises } from '../promises.ts';
import { fileNamedBy, foldersFor, secretsFor, startGateway } from '../samples.ts';
import { newSigningKey, newUser, releases, today, tollgate } from '../versions.ts';

const ADDRESSES = /(?<=(url|Url|issuer): )https?:[^\s,]+/g;

async function expectAccepted(version, user, ...args) {
  const { exitCode, stderr } = await tollgate(version, user, ...args);
  expect(exitCode, `On ${version.name}: ${stderr}`).toBe(0);
}

async function loadConfiguration(version, code) {
  // Checking a policy connects to its MCP servers, so every address becomes this test's own.
  const shop = await startShop();
  const local = code.replace(ADDRESSES, shop).replace(/(?<=address: )\S+/, new URL(shop).host);
  const files = { ...foldersFor(code), 'tollgate.yaml': local, 'signing-key.pem': newSigningKey() };
  await expectAccepted(
    version,
    newUser(version, { files, env: secretsFor(code) }),
    'policy',
    'check',
  );
}

/** Puts the keys of an agent step into a definition, with a built-in tool for the reader's own. */
function definitionAround(keys) {
  const step = {
    type: 'agent',
    id: 'sort',
    role: 'A clerk.',
    prompt: 'Sort.',
    inputs: { tickets: 'a' },
  };
  const body = { ...step, ...parse(keys.replace('file_ticket', 'write_file')) };
  return stringify({ name: 'sort', objective: 'Sort the tickets.', body });
}

async function loadAutomation(version, code) {
  const files = {
    'tollgate.yaml': configurationFor(await startModel()),
    'automation.yaml': fileNamedBy(code) ? code : definitionAround(code),
  };
  await expectAccepted(
    version,
    newUser(version, { files }),
    'automation',
    'check',
    'automation.yaml',
  );
}

const loadGateway = async (version, code) => startGateway(version, code, await startModel());

function loaderOf({ page, code }) {
  if (fileNamedBy(code) === 'gateway.yaml') return loadGateway;
  return page === 'docs/automations.md' ? loadAutomation : loadConfiguration;
}

async function writtenByInit(release) {
  const user = newUser(release);
  await expectAccepted(release, user, 'init', '--model', 'ollama/qwen3');
  return readFileSync(join(user.cwd, 'tollgate.yaml'), 'utf8');
}

describe.each(releases)('$name', (release) => {
  const samples = release.blocks
    .filter(({ language }) => language === 'yaml')
    .map((block) => ({ ...block, name: `${block.page}:${block.line}`, load: loaderOf(block) }));

  testPromises(release, 'file', [...samples, { name: 'init', load: loadConfiguration }], {
    async promised(sample) {
      return { code: sample.code ?? (await writtenByInit(release)) };
    },
    check: ({ code }, { load }) => load(today, code),
  });
});
