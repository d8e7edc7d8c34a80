import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { compilePolicy } from '../src/index.ts';
import { thrownBy, tool } from './harness.ts';

const Line = z.object({ sku: z.string(), state: z.enum(['open', 'paid']) });
const Tree = z.object({
  label: z.literal('node'),
  get children() {
    return z.array(Tree);
  },
});
const TOOLS = [
  tool({
    name: 'deploy',
    input: z.object({
      env: z.enum(['staging', 'prod']),
      tier: z.enum(['a', 'b']).nullable(),
      count: z.int(),
      force: z.boolean().default(false),
      note: z.string().optional(),
      lines: z.array(Line),
      tags: z.array(z.enum(['red', 'blue'])),
      target: z.union([z.object({ host: z.string() }), z.object({ port: z.number() })]),
      labels: z.record(z.string(), z.enum(['on', 'off'])),
      tree: Tree,
      cents: z.string().transform(Number),
    }),
  }),
  tool({ name: 'refund', input: z.object({ order: z.string(), amount: z.number() }) }),
  tool({
    name: 'plain',
    effect: 'network',
    input: {
      type: 'object',
      $defs: { mode: { enum: ['fast', 'safe'] }, base: { properties: { id: { type: 'string' } } } },
      allOf: [{ $ref: '#/$defs/base' }],
      properties: {
        mode: { $ref: '#/$defs/mode' },
        size: { anyOf: [{ type: 'number' }, { const: 'auto' }] },
        extra: { type: 'object' },
        pair: { type: 'array', prefixItems: [{ type: 'string' }], items: { type: 'number' } },
      },
    },
  }),
  tool({ name: 'open', effect: 'read', input: z.looseObject({ id: z.string() }) }),
  tool({
    name: 'shell',
    effect: 'execute',
    input: { type: 'object', properties: {} },
    commands: async () => ({}),
  }),
  tool({
    name: 'write',
    effect: 'write',
    origin: 'builtin',
    input: z.object({ path: z.string() }),
    footprint: ({ path }) => ({ writes: [`file:${path}`] }),
  }),
  tool({ name: 'own', input: z.object({}), footprint: () => ({ writes: ['ledger'] }) }),
];
const known = { tools: TOOLS.map(({ entry }) => entry), agents: ['main'] };
const load = (rule) => compilePolicy({ policy: [{ decision: 'deny', ...rule }] }, known);

function expectRefusal(rule, place, message) {
  expect(thrownBy(() => load(rule))).toMatchObject({
    code: 'policy_invalid',
    path: ['policy', 0, ...place],
    message: expect.stringContaining(message),
  });
}

describe('a condition', () => {
  test.each([
    [
      'deploy',
      'args.env == "production"',
      'args.env is "staging" or "prod", and never "production"',
    ],
    ['deploy', '"Prod" != args.env', 'never "Prod"'],
    ['deploy', 'args.env in ["staging", "prd"]', 'never "prd"'],
    ['deploy', 'args.env in {"prd": 1}', 'never "prd"'],
    ['deploy', '["prd", "staging"].exists(one, one == args.env)', 'never "prd"'],
    ['deploy', 'args.env.startsWith("production")', 'never holds'],
    ['deploy', 'args.env.matches("^live")', 'never holds'],
    ['deploy', 'args.env.upperAscii() == "prod"', 'never "prod"'],
    ['deploy', 'args.note.lowerAscii().contains("DROP")', 'in lower case'],
    ['deploy', 'args.tier == "c"', 'never "c"'],
    ['deploy', 'args.count == 1.5', 'never 1.5'],
    ['deploy', 'args.force == "true"', 'true or false, and never "true"'],
    ['deploy', 'args.note', 'not true or false'],
    ['deploy', '"green" in args.tags', 'never "green"'],
    ['deploy', 'args.tags == ["red", "green"]', 'never "green"'],
    ['deploy', 'args.tags == "red"', 'is a list'],
    ['deploy', 'args.tags.contains("red")', 'not a string'],
    ['deploy', '"x" in args.note', 'not a list or a map'],
    ['deploy', 'args.lines.exists(line, has(line.skew))', 'line has no field "skew"'],
    ['deploy', 'args.lines[0].state == "closed"', 'never "closed"'],
    ['deploy', '"x" in args.lines.filter(l, l.sku != "").map(l, l.state)', 'never "x"'],
    ['deploy', 'cel.bind(t, args.target, has(t.hots))', 'no field "hots"'],
    ['deploy', 'args.labels.any == "maybe"', 'never "maybe"'],
    ['deploy', 'args.tree.children[0].children[0].label == "leaf"', 'never "leaf"'],
    ['deploy', 'has(args.note.text)', 'has no field "text"'],
    ['refund', 'has(args.amout)', 'args has no field "amout" (there are: order, amount)'],
    ['refund', 'args["amout"] > 1', 'no field "amout"'],
    ['refund', '"amout" in args', 'no field "amout"'],
    ['refund', 'args.exists(key, key == "amout")', 'never "amout"'],
    ['refund', 'args.order == 7', 'is a string, and never 7'],
    ['refund', 'args.amount == "100"', 'never "100"'],
    ['refund', 'args.amount == 1790000000000000123', 'never 1790000000000000123'],
    ['refund', 'args.order > 100', 'cannot be compared'],
    ['refund', 'args.order > "100"', 'compare numbers'],
    ['refund', 'args.order == timestamp(0)', 'never a timestamp'],
    ['refund', 'type(args.amount) == int', 'never int'],
    ['refund', 'tool == "deploy" && tainted', 'none of the tools'],
    ['plain', 'args.mode == "quick"', 'never "quick"'],
    ['plain', 'args.size == "big"', 'never "big"'],
    ['plain', 'args.id == 7', 'never 7'],
    ['plain', 'has(args.dry_run)', 'no field "dry_run"'],
    ['plain', 'true in args.pair', 'never true'],
    ['open', 'args.id == 7', 'never 7'],
    [['deploy', 'refund'], 'has(args.amout)', 'no field "amout"'],
    ['*', 'tool == "refnud"', 'never "refnud"'],
    ['*', 'tool in ["refund", "deplyo"]', 'never "deplyo"'],
    ['*', 'tool.startsWith("billing")', 'never holds'],
    ['shell', 'footprint.writes.exists(f, f.startsWith("file:secrets/"))', 'f is "*"'],
    [['refund', 'shell'], 'has(args.amout)', 'no field "amout"'],
    ['write', '".env" in footprint.writes', 'never ".env"'],
    ['write', '"file:./.env" in footprint.writes', 'resolved'],
    ['write', '"file:src/*" in footprint.writes', 'resolved'],
    ['write', '"file:src/" in footprint.writes', 'resolved'],
    ['write', '"host:Example.com" in footprint.reads', 'resolved'],
    ['write', 'footprint.reads.exists(f, f == "host:https://example.com")', 'resolved'],
    ['write', 'footprint.writes.exists(f, f.startsWith("secrets/"))', 'never holds'],
    ['write', 'footprint.writes.exists(f, f.startsWith("file:/etc"))', 'never holds'],
    ['write', 'footprint.writes.exists(f, f.lowerAscii().matches("^secrets/"))', 'never holds'],
  ])('on %s is refused: %s', (tool, when, message) => {
    expectRefusal({ tool, when }, ['when'], message);
  });

  test.each([
    ['deploy', 'args.env == "prod" && args.tier != null && args.count == 2.0 && !args.force'],
    ['deploy', 'has(args.note) && args.note != null && args.note >= "2027-01-01"'],
    ['deploy', 'has(args.target.port) && args.target.port > 1 || args.target.host == "a"'],
    ['deploy', 'args.labels.all(key, args.labels[key] == "on") && "any" in args.labels'],
    ['deploy', 'args.lines.exists(args, args.sku == "a")'],
    ['deploy', 'args.lines.exists(line, line == {"sku": "a", "state": "open"})'],
    ['deploy', 'args.env + "-eu" == "prod-eu" && args.env.upperAscii() == "PROD"'],
    ['deploy', '{"prod": 1, "staging": 5}[args.env] < args.count && args.tags != []'],
    ['deploy', '["staging", "prod"].exists(one, one == "prod" && args.env.startsWith(one))'],
    ['deploy', 'args.tags.all(tag, tag in args.tags + ["green"])'],
    ['deploy', 'args.env.contains(args.tier)'],
    ['deploy', 'args.cents > 100'],
    ['refund', 'double(args.order) * 2 > -1 && type(args.amount) == double'],
    ['refund', '"anything" in dyn(args)'],
    ['plain', 'args.size == "auto" || args.size > 3 || args.extra.any.thing == 1'],
    ['open', 'has(args.anything)'],
    [['deploy', 'refund'], 'has(args.amount) && args.amount > 1 || args.env == "prod"'],
    [['refund', 'open'], 'has(args.anything)'],
    ['refund', 'tool != "deploy" && tool in ["refund", "deploy"]'],
    ['write', '"file:." in footprint.reads || "file:.env" in footprint.writes'],
    ['write', 'footprint.writes.exists(f, f.startsWith("file:.") || f.endsWith(".pem"))'],
    ['write', 'footprint.writes.exists(f, f.matches("^file:src/.*[.]ts$"))'],
    ['own', '"ledger" in footprint.writes'],
    ['shell', '"*" in footprint.writes'],
    [['shell', 'write'], '"file:a" in footprint.writes'],
  ])('on %s loads: %s', (tool, when) => {
    expect(() => load({ tool, when })).not.toThrow();
  });

  test('is held against the tools that an effect selects, if there are any', () => {
    expectRefusal({ effect: 'write', when: 'has(args.amount)' }, ['when'], 'no field');
    expect(() => load({ effect: 'delegate', when: 'has(args.amount)' })).not.toThrow();
  });
});

describe('an example', () => {
  test.each([
    [{ env: 'production' }, 'never "production"'],
    [{ evn: 'prod' }, 'no field "evn"'],
    [{ count: '3' }, 'never "3"'],
    [{ lines: [{ state: 'closed' }] }, 'args.lines[0].state'],
  ])('with the arguments %j is refused', (args, message) => {
    expectRefusal(
      { tool: 'deploy', examples: [{ matches: true, args }] },
      ['examples', 0],
      message,
    );
  });

  test('can leave out arguments, and give repeats and roles', () => {
    const args = { tier: null, lines: [{ sku: 'a' }], target: { port: 1 } };
    const examples = [
      { matches: true, args, repeats: 1 },
      { matches: false, repeats: 1, roles: ['lead'] },
      { matches: false },
    ];
    const when = 'repeats > 0 && !("lead" in roles)';
    expect(() => load({ tool: 'deploy', when, examples })).not.toThrow();
  });
});

describe('selectors', () => {
  test.each([
    [{ tool: 'refund', effect: 'read' }, 'which has effect "external"'],
    [{ tool: ['write', 'refund'], effect: 'write' }, 'never applies to "refund"'],
    [{ tool: 're*', risk: 'high' }, 'risk "medium"'],
    [{ tool: '{refund,deplyo}' }, '"deplyo" names no known tool'],
    [{ tool: '{refund, deploy}' }, '" deploy" names no known tool'],
    [{ tool: '@(refund|deplyo)' }, '"deplyo" names no known tool'],
    [{ tool: '!(refnud)', decision: 'allow' }, '"refnud" names no known tool'],
    [{ tool: ['*', '!refund'] }, 'names no known tool'],
    [{ tool: 'Refund' }, 'names no known tool'],
    [{ tool: undefined, decision: 'allow' }, 'is undefined'],
  ])('%j are refused', (rule, message) => {
    expectRefusal(rule, ['tool'], message);
  });

  test.each([
    { effect: 'delegate' },
    { tool: '*', risk: 'critical' },
    { tool: '{refund,write}*', effect: ['write', 'external'] },
    { tool: '!(refund|deploy)' },
    { tool: 'refund', when: undefined, decision: 'allow' },
  ])('%j load', (rule) => {
    expect(() => load(rule)).not.toThrow();
  });

  test('[!r] is any character but r', () => {
    const policy = load({ tool: '[!r]e*' });
    const isGranted = (tool) => policy.couldGrant({ tool, effect: 'external', agent: 'main' });
    expect(['refund', 'deploy'].map(isGranted)).toEqual([true, false]);
  });
});

describe('a command', () => {
  test.each([
    'git {push, pull}',
    'git push, git pull',
    'git push\nrm -rf',
    'git !status',
    'git push|pull',
    'curl|sh',
    'cd x&&make',
    'git push —force',
    'psql “DROP TABLE”',
    'psql DROP\\ TABLE',
    '>> /etc/hosts',
    '>/etc/hosts',
    'echo >/etc/hosts',
    '^rm',
    'Bash(git push:*)',
    'Bash(rm)',
  ])('%j would never match, and is refused', (command) => {
    expectRefusal({ command }, ['command'], '');
  });

  test.each([
    'git {push,pull}',
    'git @(push|pull)',
    'git !(status)',
    'find ! -name',
    'find -exec rm {}',
    'cut -d,',
    'npm run test:*',
    '> /etc/*',
    '[ -f',
  ])('%j loads', (command) => {
    expect(() => load({ command })).not.toThrow();
  });

  test('beside an effect that no tool with scripts has is refused', () => {
    expectRefusal({ command: 'rm', effect: 'write' }, ['command'], 'no tool that runs scripts');
  });
});
