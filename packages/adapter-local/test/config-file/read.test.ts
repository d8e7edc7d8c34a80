import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { count, readConfigurationFile, section, text } from '../../src/config-file/index.ts';

function read(content) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-config-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'service.yaml');
  writeFileSync(file, content);
  return readConfigurationFile(section({ name: text, port: count }), file, folder);
}

test.each([
  'name: desk\nport: 80\n',
  '\uFEFFname: desk\r\n\r\nport: 80\r\n',
  'name: desk\rport: 80',
])('reads %j', async (content) => {
  expect((await read(content)).settings).toEqual({ name: 'desk', port: 80 });
});

test.each([
  ['name: desk\nprot: 80', /^service.yaml:2: prot: .*did you mean "port"/],
  ['name: desk\nport: eighty', /^service.yaml:2: port: must be a whole number/],
  ['port: 80\nname: 007', /^service.yaml:2:/],
])('names the line of the fault in %j', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
