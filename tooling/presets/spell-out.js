#!/usr/bin/env node
// Spells out, in a built package's declarations, each type that is inferred from a schema. `tsc` leaves
// zod's own types there, which nobody can read, and drops the comments on their fields.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import ts from 'typescript';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const program = ts.createProgram(fileNames, options);
const checker = program.getTypeChecker();
const sources = fileNames.map((name) => program.getSourceFile(name));

const isObject = (type) => type.flags & ts.TypeFlags.Object;
const isReadonly = (field) => ts.getCheckFlags(field) & ts.CheckFlags.Readonly;
const isOptional = (field) => field.flags & ts.SymbolFlags.Optional;
const placeOf = (field) => field.declarations[0].pos;
const membersOf = (type) =>
  (type.isUnion() ? type.types : [type]).filter(({ flags }) => !(flags & ts.TypeFlags.Undefined));

/** The same for two types whose fields are written in the same place, such as a schema's two uses. */
function keyOf(type) {
  const keys = membersOf(type).map((member) => {
    if (!(member.objectFlags & ts.ObjectFlags.Mapped) || checker.getIndexInfosOfType(member).length)
      return member.id;
    return member.getProperties().map((field) => {
      const [place] = field.declarations;
      return [place.getSourceFile().fileName, place.pos, isReadonly(field), isOptional(field)];
    });
  });
  return JSON.stringify(keys);
}

/** The types that have a name: the package's own, and those that `@tollgate/types` makes public. */
function namedTypes() {
  const typesEntry = sources
    .flatMap((source) => source.statements.filter(ts.isImportDeclaration))
    .find(({ moduleSpecifier }) => moduleSpecifier.text === '@tollgate/types')?.moduleSpecifier;
  const names = new Map();
  for (const node of [typesEntry ?? [], sources].flat()) {
    for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(node))) {
      const isPassedOn = exported.flags & ts.SymbolFlags.Alias;
      if (isPassedOn && node !== typesEntry) continue;
      const symbol = isPassedOn ? checker.getAliasedSymbol(exported) : exported;
      if (!(symbol.flags & ts.SymbolFlags.Type)) continue;
      // One that is picked out of another type would make that refer to itself.
      if (symbol.declarations.some(({ type }) => /\w\['/.test(type?.getText() ?? ''))) continue;
      const key = keyOf(checker.getDeclaredTypeOfSymbol(symbol));
      if (!names.has(key)) names.set(key, { name: exported.name, file: node.fileName });
    }
  }
  return names;
}

const names = namedTypes();

function referenceTo(type, from) {
  const { name, file } = names.get(keyOf(type)) ?? {};
  if (!name || file === from) return name;
  const path = file ? `./${relative(dirname(from), file)}` : '@tollgate/types';
  return `import('${path.replaceAll('\\', '/')}').${name}`;
}

function fieldsOf(type, from, indent) {
  const inOrder = type.getProperties().toSorted((one, other) => placeOf(one) - placeOf(other));
  const lines = inOrder.flatMap((field) => {
    const comment = ts.displayPartsToString(field.getDocumentationComment(checker));
    const name = `${isReadonly(field) ? 'readonly ' : ''}${field.name}${isOptional(field) ? '?' : ''}`;
    const line = `${name}: ${written(checker.getTypeOfSymbol(field), from, `${indent}    `)};`;
    return comment ? [`/** ${comment} */`, line] : line;
  });
  return ['{', ...lines.map((line) => `${indent}    ${line}`), `${indent}}`].join('\n');
}

function written(type, from, indent) {
  const text = referenceTo(type, from) ?? spelt(type, from, indent);
  return type.isUnion() && membersOf(type).length < type.types.length
    ? `${text} | undefined`
    : text;
}

function spelt(type, from, indent) {
  const members = membersOf(type);
  if (members.length > 1) {
    const texts = members.map((member) => written(member, from, indent));
    return texts.join(' | ').replace('false | true', 'boolean');
  }
  const [only] = members;
  if (checker.isArrayType(only)) {
    const [item] = checker.getTypeArguments(only);
    const text = written(item, from, indent);
    const list = item.isUnion() && !referenceTo(item, from) ? `(${text})[]` : `${text}[]`;
    return only.symbol.name === 'ReadonlyArray' ? `readonly ${list}` : list;
  }
  if (isObject(only) && only.getProperties().length > 0) return fieldsOf(only, from, indent);
  if (isObject(only) || only.isIntersection())
    throw new Error(`${from} uses ${checker.typeToString(only)}. Export a name for it.`);
  return checker.typeToString(only);
}

for (const { fileName, statements } of sources) {
  const inferred = new Map(
    statements
      .filter((node) => ts.isTypeAliasDeclaration(node))
      .filter(({ type }) => /^(Readonly<)?z\.infer<typeof \w+>+$/.test(type.getText()))
      .map(({ name }) => [name.text, checker.getTypeAtLocation(name)])
      .filter(([, type]) => membersOf(type).every(isObject)),
  );
  const built = fileName.replace(options.rootDir, options.outDir).replace(/\.ts$/, '.d.ts');
  const text = readFileSync(built, 'utf8').replace(/\btype (\w+) = .*z\.infer.*;/g, (line, name) =>
    inferred.has(name) ? `type ${name} = ${spelt(inferred.get(name), fileName, '')};` : line,
  );
  writeFileSync(built, text);
}
