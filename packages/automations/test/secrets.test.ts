import { describe, expect, test } from 'vitest';
import { by, definitionOf, tool, world } from './world.ts';

const KNOWN = 'madeup/Qx7"hush';
const INPUTS = { inputs: { mail: { type: 'json' } } };
const echo = (text) => tool('first', 'echo', { text });

describe.each([
  ['that the application names', KNOWN],
  ['with a known look', 'postgres://shop:Qx7hush9@db/shop'],
])('a secret %s', (_, secret) => {
  test("is refused in a run's inputs, and no run is stored", async () => {
    const { install, automations, journal } = world({ secrets: [KNOWN] });
    await install(echo({ input: 'mail' }), INPUTS);
    const inputs = { mail: { lines: ['Hello', `Use ${secret}`] } };
    const error = await automations.run('job', { ...by, inputs }).catch((thrown) => thrown);
    expect(error.code).toBe('automation_input_invalid');
    expect(error.message).toMatch(/^inputs\.mail\.lines\[1\].*holds a secret.*look it up/);
    expect(error.message).not.toContain('hush');
    expect(await journal.list({ limit: 10 })).toHaveLength(1);
  });

  test('is refused in a definition', async () => {
    const { automations, journal } = world({ secrets: [KNOWN] });
    await expect(automations.publish(definitionOf(echo(secret)), by)).rejects.toThrow(
      /^body\.inputs\.text.*holds a secret/,
    );
    expect(await journal.list({ limit: 10 })).toEqual([]);
  });
});

test('a placeholder is no secret', async () => {
  const inputs = { mail: 'postgres://user:password@localhost/shop' };
  const { status } = await world().run(echo({ input: 'mail' }), INPUTS, { inputs });
  expect(status).toBe('completed');
});
