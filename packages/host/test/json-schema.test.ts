import { readFileSync } from 'node:fs';
import { parseSettings } from '@tollgate/adapter-local/internal/config-file';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { Settings } from '../src/configuration/schema.ts';
import { configurationSchema, initConfiguration } from '../src/internal.ts';
import { folderWith } from './folder.ts';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const committed = JSON.parse(read('../tollgate.schema.json'));
const validate = new Ajv({ strict: false, validateFormats: false }).compile(committed);

function expectValid(text) {
  const value = parse(text);
  validate(value);
  expect(validate.errors).toBeNull();
  return parseSettings(Settings, value);
}

it('is current (`pnpm --filter @tollgate/host schema` writes it again)', async () => {
  expect(committed).toEqual(JSON.parse(JSON.stringify(await configurationSchema())));
});

it('accepts what init writes, with the commented settings switched on', async () => {
  const { file } = await initConfiguration(folderWith(undefined));
  const text = readFileSync(file, 'utf8').replace(
    /^( *)# (?=[a-z]\w+:(\n| \[)| {2}|- \{|model: \{)/gm,
    '$1',
  );
  expect(Object.keys(expectValid(text)).sort().join(' ')).toBe(
    'commands denied instructions limits mcpServers model modules network policy',
  );
});

it('accepts every example in the manual', () => {
  const examples = [...read('../../../docs/configuration.md').matchAll(/```yaml\n([^`]*)```/g)];
  expect(examples).not.toEqual([]);
  for (const [, text] of examples) expectValid(text);
});

it.each([
  'polcy: []',
  'policy: [{ decision: maybe }]',
  'policy: [{ tool: read_file }]',
  'model: { fallback: { maxRetries: many } }',
  'mcpServers: { one: { comand: x } }',
])('refuses %s', (text) => {
  expect(validate(parse(text))).toBe(false);
});
