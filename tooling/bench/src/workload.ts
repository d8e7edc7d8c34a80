import type { ModelRequest, ModelSession, ResponsePart } from '@tollgate/ports';
import { defineTool } from '@tollgate/runtime';
import { z } from 'zod';

/** An outside effect, so that each call pays for the policy, a lease and a signed intent. */
export const pay = defineTool({
  name: 'pay',
  description: 'Pay an invoice',
  input: z.object({ invoice: z.string(), amount: z.number() }),
  effect: 'external',
  footprint: ({ invoice }) => ({ reads: ['invoices/limits'], writes: [`invoices/${invoice}`] }),
  execute: ({ amount }) => `paid ${amount}`,
});

export function payment(invoice: string, amount: number): ResponsePart {
  return { type: 'tool_call', name: 'pay', arguments: JSON.stringify({ invoice, amount }) };
}

/** A scripted model that answers at once and checks nothing, so that it adds no cost of its own. */
export function instantModel(
  answer: (request: ModelRequest) => string | ResponsePart[],
): ModelSession {
  return {
    name: 'instant',
    async generate(_operation, request) {
      const said = answer(request);
      const parts = typeof said === 'string' ? [{ type: 'text', text: said } as const] : said;
      const usage = { inputTokens: 10, outputTokens: 5 };
      return { model: 'instant', origin: 'instant', parts, finishReason: 'stop', usage };
    },
  };
}

export function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)] ?? NaN;
}

/** Says whether a target is met. A miss fails the benchmark. */
export function judge(target: string, isMet: boolean): void {
  console.log(`Target, ${target}: ${isMet ? 'met' : 'missed'}.`);
  if (!isMet) process.exitCode = 1;
}
