// The script shared by the model server and the checker. A model name is `<kind>-<n>[-<resultBytes>]`:
//   steps-20   20 rounds of one `add` call, then a short text (steps-200-1024: 1 KB tool results)
//   fan-16     one round of 16 parallel `add` calls, then a short text
//   text-20000 20,000 one-token deltas
export function parseScenario(model) {
  const m = /^(steps|fan|text)-(\d{1,6})(?:-(\d{1,6}))?$/.exec(model);
  if (!m) throw new Error(`unknown scenario: ${model}`);
  const [kind, n] = [m[1], Number(m[2])];
  const rounds = { steps: n, fan: 1, text: 0 }[kind];
  const width = kind === 'fan' ? n : 1;
  return {
    kind,
    n,
    rounds,
    width,
    toolCalls: rounds * width,
    modelCalls: rounds + 1,
    resultBytes: Number(m[3] ?? 0),
  };
}

export const callArgs = (i) => ({ a: 1000 + i, b: 7 * i + 3 });

/** What `add` returns: the sum, padded to `bytes` with letters that differ for each sum. */
export function toolResult({ a, b }, bytes) {
  let seed = a + b;
  let out = `sum=${seed};`;
  while (out.length < bytes)
    out += String.fromCharCode(97 + ((seed = (seed * 48271) % 2147483647) % 26));
  return out;
}

export function finalTokens({ kind, n, toolCalls }) {
  if (kind === 'text') return Array.from({ length: n }, (_, i) => ` w${i % 997}`);
  return ['All', ` ${toolCalls}`, ' sums', ' check', ' out.'];
}

export const SYSTEM = 'You add numbers with the add tool.';
export const PROMPT = 'Go.';
export const DESCRIPTION = 'Add two numbers';
export const PARAMETERS = {
  type: 'object',
  properties: { a: { type: 'number' }, b: { type: 'number' } },
  required: ['a', 'b'],
  additionalProperties: false,
};
