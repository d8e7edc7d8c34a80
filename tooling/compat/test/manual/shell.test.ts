import { readdirSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { textOf } from '../../src/facts.ts';
import { configurationFor, startModel } from '../model.ts';
import { expectKept, testPromises } from '../promises.ts';
import { foldersFor, localGateway, sampleOf, secretsFor } from '../samples.ts';
import { newUser, releases, run, serve, today, tollgate, writeFiles } from '../versions.ts';

/** In a clone, the root's scripts stand for the command. */
const asInstalled = (line) => line.replace(/^npx pnpm@\S+ (?:tollgate |(?=demo))/, 'tollgate ');
const RUNS_THE_COMMAND = /(^|\| |' )tollgate /;

/** The lines that run `tollgate`, of each shell block and of each program that says how to run it. */
function scriptsOf({ blocks }) {
  let demos = 0;
  // Several pages show the demo, which is slow and depends on no other line.
  const isNew = (line) => !/^tollgate demo *(#|$)/.test(line) || demos++ === 0;
  return blocks.flatMap(({ page, line, language, code }) => {
    const text = language === 'sh' ? code : language === 'js' && /^\/\/ (.*)/.exec(code)?.[1];
    const lines = (text || '')
      .split('\n')
      .map(asInstalled)
      .filter((one) => RUNS_THE_COMMAND.test(one) && isNew(one));
    if (lines.length === 0) return [];
    const script = lines.map((one) => one.replace(/ +# .*/, '')).join('\n');
    const [, module] = /--import \.\/(\S+)'/.exec(script) ?? [];
    return [{ name: `${page}:${line}`, script, files: module ? { [module]: code } : {} }];
  });
}

/** Gives a user what the text around a script supposes, and the script with their own addresses. */
async function prepare(version, release, { script, ...files }) {
  const model = await startModel();
  const gateway = sampleOf(version, release, '# gateway.yaml');
  const user = newUser(version, {
    env: { ...secretsFor(gateway), OLLAMA_HOST: new URL(model.baseUrl).origin },
    files: {
      ...foldersFor(gateway),
      'gateway.yaml': localGateway(gateway, model),
      'digest.yaml': sampleOf(version, release, '# digest.yaml'),
      'notes.md': 'Notes\n',
      ...(!/ init | --model /.test(script) && { 'tollgate.yaml': configurationFor(model) }),
      ...files,
    },
  });
  let local = script
    .replaceAll('http://127.0.0.1:11434/v1', model.baseUrl)
    .replace(/^tollgate serve/m, '$& --port 0');

  if (script.includes('git diff'))
    await run(user, 'sh', ['-c', 'git init && git add notes.md && echo More >> notes.md']);
  if (/ first\b/.test(script) && !script.includes('--session first'))
    await tollgate(version, user, 'run', 'Say hello', '--session', 'first');
  const [request, session] = /([\w-]+)\.[0-9a-f]{12}\b/.exec(script) ?? [];
  if (request) {
    const { stdout } = await tollgate(
      version,
      user,
      'run',
      'Write a.txt',
      '--session',
      session,
      '--json',
    );
    local = local.replaceAll(request, JSON.parse(stdout).waiting[0].id);
  }
  if (script.includes('--token-file')) await connectToGateway(version, release, user);
  return { user, lines: local.split('\n') };
}

/** Starts the user's gateway, and gives them the manual's configuration and token file for it. */
async function connectToGateway(version, release, user) {
  const { url } = await serve(user, 'tollgate', ['gateway']);
  const code = sampleOf(version, release, 'gateway:');
  writeFiles(user.cwd, {
    'tollgate.yaml': code.replace(/(?<=url: )\S+/, url),
    'pricing.token': user.env.PRICING_TOKEN,
  });
}

async function runLine(user, line) {
  if (!/^tollgate (serve|gateway$)/.test(line))
    return run(user, 'bash', ['-o', 'pipefail', '-c', line]);
  const { program } = await serve(user, 'bash', ['-c', `exec ${line}`]);
  return { exitCode: await program.stop('SIGTERM'), stderr: program.output };
}

/** Runs a script, and says how each line ended and which files it left. */
async function resultsOf(version, release, texts) {
  const { user, lines } = await prepare(version, release, texts);
  const facts = [];
  for (const [index, line] of lines.entries()) {
    const { exitCode, stderr } = await runLine(user, line);
    expect([0, 3], `On ${version.name}, ${line}: ${stderr}`).toContain(exitCode);
    facts.push(`line ${index + 1} exits: ${exitCode}`);
  }
  return [...facts, ...readdirSync(user.cwd).map((name) => `leaves ${name}`)];
}

describe.each(releases)('$name', (release) => {
  testPromises(release, 'shell', scriptsOf(release), {
    async promised({ script, files }) {
      const texts = { script, ...files };
      return { ...texts, expected: textOf(await resultsOf(release, release, texts)) };
    },
    check: async ({ expected, ...texts }) =>
      expectKept(expected, await resultsOf(today, release, texts)),
  });
});
