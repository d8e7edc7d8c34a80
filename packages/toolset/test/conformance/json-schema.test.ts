import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { testData } from '@tollgate/presets/test-data';
import { expect, test } from 'vitest';
import { compileSchema, receivedSchema } from '../../src/internal.ts';

/** The name that the suite gives its remote schemas. It is only a name: nothing is fetched. */
const REMOTE = 'http://localhost:1234/';
const DRAFTS = {
  draft7: { $schema: 'http://json-schema.org/draft-07/schema#', definitions: 'definitions' },
  'draft2020-12': { $schema: 'https://json-schema.org/draft/2020-12/schema', definitions: '$defs' },
};

const read = (...path) => JSON.parse(readFileSync(testData('json-schema', ...path), 'utf8'));

/** The remote schemas whose file names a schema mentions, and those that they mention. */
function remotesOf(schema, draft) {
  const paths = readdirSync(testData('json-schema', 'remotes'), { recursive: true })
    .filter((path) => path.endsWith('.json'))
    .filter((path) => path.startsWith(draft) || (draft === 'draft7' && !path.startsWith('draft')));
  const found = new Map([[schema.$id, schema]]);
  for (const referrer of found.values()) {
    const references = JSON.stringify(referrer).match(/"\$(ref|dynamicRef)":"[^"]*"/g) ?? [];
    for (const path of paths) {
      const $id = REMOTE + path;
      const isNamed = references.some((reference) => reference.includes(basename(path)));
      if (isNamed && !found.has($id)) found.set($id, { ...read('remotes', path), $id });
    }
  }
  return [...found.values()].slice(1).map((remote, index) => [`remote${index}`, remote]);
}

function bundled(schema, draft) {
  const { $schema, definitions } = DRAFTS[draft];
  if (typeof schema === 'boolean') return { $schema, allOf: [schema] };
  if (!JSON.stringify(schema).includes(REMOTE)) return { $schema, ...schema };
  const remotes = Object.fromEntries(remotesOf(schema, draft));
  return { $schema, ...schema, [definitions]: { ...schema[definitions], ...remotes } };
}

/** A schema that is refused counts as a miss for each of its values, right or wrong. */
async function judge(schema, { data, valid }, group) {
  let compiled;
  try {
    compiled = compileSchema(schema);
  } catch (error) {
    return `not applied: ${error.message.replace(/( together with .*|\.)$/, '')}`;
  }
  const checked = await compiled.check(data);
  if ('value' in checked) return valid ? 'right' : `ACCEPTED AN INVALID VALUE: ${group}`;
  if (checked.problem.includes('could not be applied')) return `FAILED ONLY WHEN USED: ${group}`;
  return valid ? `refused a valid value: ${group}` : 'right';
}

/** The suite tests the standard, which is how a third party's schema is read. */
async function score(draft, mark = (schema) => receivedSchema(schema, 'third_party')) {
  const counts = {};
  for (const file of readdirSync(testData('json-schema', 'tests', draft))) {
    for (const { description, schema, tests } of read('tests', draft, file)) {
      const marked = mark(bundled(schema, draft));
      for (const example of tests) {
        const verdict = await judge(marked, example, description);
        counts[verdict] = (counts[verdict] ?? 0) + 1;
      }
    }
  }
  return counts;
}

// docs/tools.md states these figures.
test('the JSON Schema Test Suite for draft 7', async () => {
  expect(await score('draft7')).toEqual({
    right: 926,
    'refused a valid value: ref overrides any sibling keywords': 1,
  });
});

test('the JSON Schema Test Suite for draft 2020-12', async () => {
  expect(await score('draft2020-12')).toEqual({
    right: 1232,
    'not applied: $dynamicRef is not supported with a choice of anchors': 32,
    'not applied: unevaluatedItems is not supported': 34,
    'refused a valid value: schema that uses custom metaschema with with no validation vocabulary': 1,
  });
});

test.each(Object.keys(DRAFTS))(
  "as an application's own, no schema for %s accepts an invalid value or fails only when used",
  async (draft) => {
    const verdicts = Object.keys(await score(draft, (schema) => schema));
    expect(verdicts).toContain('right');
    expect(verdicts.filter((verdict) => /^(ACCEPTED|FAILED)/.test(verdict))).toEqual([]);
  },
);
