import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  anything,
  byName,
  readConfigurationFile,
  section,
  word,
} from '../../src/config-file/index.ts';

const Settings = section({ env: byName(word).optional(), data: anything.optional() });

async function read(content) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-config-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'a.yaml');
  writeFileSync(file, content);
  return (await readConfigurationFile(Settings, file, folder, ['env.*'])).settings;
}

test.each(['3.10', '3.1', '007', '0x10', '1e3', '-0', '.inf', 'TRUE', '1790000000000000123'])(
  '%s is as it was typed where text is expected',
  async (typed) => {
    expect(await read(`env:\n  A: ${typed}\n`)).toEqual({ env: { A: typed } });
  },
);

test('elsewhere a number that a double holds is that number', async () => {
  const { data } = await read('data: { a: [1.50, 1e21, .5, -.5, 5., 0.30000000000000004, True] }');
  expect(data.a).toEqual([1.5, 1e21, 0.5, -0.5, 5, 0.1 + 0.2, true]);
});

test('one value can be a number in one place and text in another', async () => {
  const settings = await read('data: &shared { A: &v 3.10 }\nenv: { <<: *shared, B: *v }');
  expect(settings).toEqual({ data: { A: 3.1 }, env: { A: '3.10', B: '3.10' } });
});

test.each([
  ['1790000000000000123', /^a.yaml:3: data.a\[0]: .*1790000000000000123.*give it as text/],
  ['98765432109876.54', /^a.yaml:3: .*98765432109876.54.*give it as text/],
  ['.123456789012345678', /too many digits/],
  ['1e999', /too many digits/],
  ['0x10', /^a.yaml:3: .*in quotes/],
  ['.nan', /in quotes/],
])('%s is refused where it would become another number', async (typed, message) => {
  await expect(read(`data:\n  a:\n    - ${typed}`)).rejects.toThrow(message);
});

test('digits under an unknown key, which may be a secret, are not shown', async () => {
  const { message } = await read('token: 1790000000000000123').catch((error) => error);
  expect(message).toMatch(/^a.yaml:1: token: \D*$/);
});
