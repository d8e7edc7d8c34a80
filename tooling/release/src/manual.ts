import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';
import { publishedPackages, ROOT } from './packages.ts';

/** Other people's packages that the manual imports, and a package of ours that installs each. */
const OTHER_PACKAGES = {
  ai: 'packages/guard',
  hono: 'packages/server',
  zod: 'packages/runtime',
  '@ai-sdk/anthropic': 'packages/host',
  '@opentelemetry/sdk-trace-node': 'packages/adapter-otel',
};

const FENCE = /(?:<!-- (examples\/\S+) -->\s+)?```(\w*)\n(.*?)```/gs;

/** A fenced block of a page. */
export interface Block {
  readonly page: string;
  readonly line: number;
  readonly language: string;
  readonly code: string;
  /** The file that it quotes, if it is not whole. */
  readonly example?: string;
}

/** A page of the manual, by its path in the checkout. */
export interface Page {
  readonly path: string;
  readonly text: string;
  readonly blocks: readonly Block[];
}

/** A checkout's README, its docs and the READMEs of its packages. */
export function readManual(root: string): Page[] {
  const paths = [
    'README.md',
    ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`),
    ...publishedPackages(root).map(({ folder }) => relative(root, join(folder, 'README.md'))),
  ].filter((path) => path.endsWith('.md'));
  return paths.map((path) => {
    const text = readFileSync(join(root, path), 'utf8');
    const blocks = [...text.matchAll(FENCE)].map((match) => {
      const [, example, language = '', code = ''] = match;
      const line = text.slice(0, match.index).split('\n').length;
      return { page: path, line, language, code, example };
    });
    return { path, text, blocks };
  });
}

/** Makes a folder a project that has every package of a checkout, and what the manual imports. */
export function linkPackages(project: string, root: string): void {
  const others = Object.entries(OTHER_PACKAGES).map(([name, user]) => ({
    name,
    folder: join(root, user, 'node_modules', name),
  }));
  // A release lacks what only a later manual imports. A program that needs one fails its own checks.
  const installed = others.filter(({ folder }) => existsSync(folder));
  for (const { name, folder } of [...publishedPackages(root), ...installed]) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(folder, link);
  }
}

/** Gives a function that lists the type errors of some files. It reads each path only once. */
export function typeChecker(
  overrides: ts.CompilerOptions = {},
): (files: readonly string[]) => string[] {
  const file = ts.readConfigFile(join(ROOT, 'tsconfig.json'), (path) => ts.sys.readFile(path));
  const options = {
    ...ts.parseJsonConfigFileContent(file.config, ts.sys, ROOT).options,
    typeRoots: [join(ROOT, 'node_modules/@types')],
    ...overrides,
  };
  const disk = ts.createCompilerHost(options);
  const parsed = new Map<string, ts.SourceFile | undefined>();
  const host: ts.CompilerHost = {
    ...disk,
    getSourceFile(path, version) {
      if (!parsed.has(path)) parsed.set(path, disk.getSourceFile(path, version));
      return parsed.get(path);
    },
  };
  return (files) => {
    const program = ts.createProgram(files, options, host);
    return files.flatMap((path) => {
      const source = program.getSourceFile(path);
      if (!source) return [`${path} is missing`];
      return [
        ...program.getSyntacticDiagnostics(source),
        ...program.getSemanticDiagnostics(source),
      ].map(({ messageText }) => `${path}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
    });
  };
}
