import { expect, test } from 'vitest';
import { scratch } from '../scratch.ts';

test("the secrets of a command's environment are not in its output, in however many pieces", async () => {
  const env = { SHOP_TOKEN: 'made-up-token', NODE_ENV: 'production' };
  const { run } = scratch({}, () => ({ commands: { env } }));
  const script = 'printf %s "${SHOP_TOKEN%-*}"; sleep 0.1; echo "-${SHOP_TOKEN##*-}" $NODE_ENV';
  expect(await run(script)).toMatchObject({ output: '[redacted] production\n', redacted: true });
});
