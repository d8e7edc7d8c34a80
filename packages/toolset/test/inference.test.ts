import { resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

test("a handler's arguments are typed by its schema", () => {
  const root = resolve(import.meta.dirname, '../../..');
  const fixture = resolve(import.meta.dirname, 'inference.fixture.ts');
  const { config } = ts.readConfigFile(resolve(root, 'tsconfig.json'), ts.sys.readFile);
  const program = ts.createProgram(
    [fixture],
    ts.parseJsonConfigFileContent(config, ts.sys, root).options,
  );
  const errors = program.getSemanticDiagnostics(program.getSourceFile(fixture));
  expect(
    errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' ')),
  ).toEqual([]);
});
