import { compilePolicy, defineEntry } from '@tollgate/toolset';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';

const entryOf = (name, shape) =>
  defineEntry({ name, description: name, input: z.object(shape), effect: 'external' });
const refund = entryOf('refund', { amount: z.number() });
const getOrder = entryOf('get_order', { id: z.string() });

const compile = (rule, tools) =>
  compilePolicy(
    { policy: [{ decision: 'deny', ...rule }], defaultDecision: 'allow' },
    { tools, agents: ['main'], isPartial: true },
  );

describe('a policy whose tools are not all known', () => {
  test('holds for a tool that comes later', async () => {
    const policy = compile({ tool: 'refund', when: 'args.amount > 100' }, []);
    const facts = { tool: 'refund', effect: 'external', risk: 'medium', agent: 'main' };
    const decide = async (amount) => (await policy.decide({ ...facts, args: { amount } })).decision;
    expect([await decide(100), await decide(101)]).toEqual(['allow', 'deny']);
  });

  test.each([
    ['a condition', { when: 'has(args.amout)' }, /amout/],
    ['an example', { examples: [{ args: { amount: 1 }, matches: false }] }, /should not/],
    ['last', { when: "last('get_order', {'idd': '7'}) == null" }, /idd/],
    ['a command', { command: 'rm' }, /runs scripts/],
  ])('has %s checked once they are', (_, rule, problem) => {
    expect(() => compile({ tool: 'refund', ...rule }, [])).not.toThrow();
    expect(() => compile({ tool: 'refund', ...rule }, [refund, getOrder])).toThrow(problem);
  });

  test.each([
    { tool: ['refund', 'pay'], when: 'has(args.payee)' },
    { tool: 're*', when: 'has(args.payee)' },
    { when: "tool == 'pay' && last('get_payee') == null" },
    { tool: 'refund', examples: [{ earlier: [{ tool: 'pay' }], decision: 'deny' }] },
  ])('is not refused for what a later tool may have: %j', async (rule) => {
    await expect(
      Promise.resolve(compile(rule, [refund]).checkExamples?.()),
    ).resolves.toBeUndefined();
  });
});
