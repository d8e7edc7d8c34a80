// An editor's settings: JSON that may have comments, with its MCP servers under one key.
import { readFile, writeFile } from 'node:fs/promises';
import { TollgateError } from '@tollgate/types';
import type { JsonObject } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import { applyEdits, modify, parse, printParseErrorCode } from 'jsonc-parser';
import type { ParseError } from 'jsonc-parser';

/** The second is VS Code's. */
const KEYS = ['mcpServers', 'servers'] as const;

export interface EditorFile {
  readonly key: (typeof KEYS)[number];
  readonly servers: JsonObject;
  /** Writes the file again with other servers. All else in it stays as it is. */
  replaceServers(servers: JsonObject): Promise<void>;
}

export const editorFault = (file: string, problem: string): TollgateError =>
  new TollgateError('configuration_invalid', `${file}: ${problem}`);

export async function readEditorFile(file: string): Promise<EditorFile> {
  const text = await readFile(file)
    .then((bytes) => new TextDecoder('utf-8', { fatal: true }).decode(bytes))
    .catch((error: unknown) => {
      const { code = '' } = error as NodeJS.ErrnoException;
      throw editorFault(file, `it cannot be read as UTF-8 text (${code}).`);
    });
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw editorFault(`${file}:${line}`, `this is not JSON (${printParseErrorCode(error.error)}).`);
  }
  for (const key of KEYS) {
    const servers = isJsonObject(settings) ? settings[key] : undefined;
    if (!isJsonObject(servers)) continue;
    const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2 };
    const replaceServers = (others: JsonObject): Promise<void> =>
      writeFile(file, applyEdits(text, modify(text, [key], others, { formattingOptions })));
    return { key, servers, replaceServers };
  }
  throw editorFault(
    file,
    `it has no "${KEYS.join('" or "')}". Give the editor's file of MCP servers.`,
  );
}
