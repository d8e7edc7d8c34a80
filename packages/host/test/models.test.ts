import { expect, it } from 'vitest';
import { Environment } from '../src/environment.ts';
import { mainModel } from '../src/models/main-model.ts';
import { addressOf, providerOf } from '../src/models/providers.ts';
import { secretsFrom } from '../src/models/secrets.ts';

it.each([
  ['ollama', undefined, 'http://127.0.0.1:11434/v1'],
  ['ollama', 'gpu.example', 'http://gpu.example:11434/v1'],
  ['ollama', 'gpu.example:80', 'http://gpu.example/v1'],
  ['ollama', '[::1]', 'http://[::1]:11434/v1'],
  ['ollama', 'https://gpu.example/', 'https://gpu.example/v1'],
  ['Anthropic', undefined, 'https://api.anthropic.com/v1'],
  ['google', undefined, 'https://generativelanguage.googleapis.com/v1beta'],
  ['openai', 'https://gateway.example/openai/v1', 'https://gateway.example/openai/v1'],
  ['openai', 'https://user:secret@gateway.example', undefined],
])('the address of %s, given %s', (name, given, address) => {
  expect(addressOf(providerOf(`${name}/model`).provider, given)).toBe(address);
});

it.each([
  [{ model: 'other' }, 'KEY'],
  [{ baseUrl: 'https://one.example/v2', model: 'openai/routed' }, 'KEY'],
  [{ baseUrl: 'https://two.example/v1' }, undefined],
  [{ model: 'openai/gpt-5' }, undefined],
])("under %j, the file's key variable is %s", (flags, variable) => {
  const inFile = { baseUrl: 'https://one.example/v1', name: 'm', apiKeyEnv: 'KEY', maxRetries: 1 };
  const { apiKeyEnv, maxRetries } = mainModel(inFile, flags);
  expect([apiKeyEnv, maxRetries]).toEqual([variable, 1]);
});

it("gives the default key only to the main model's server", () => {
  const main = { baseUrl: 'https://one.example/v1' };
  const secrets = secretsFrom(new Environment({ TOLLGATE_API_KEY: ' key\n' }), main);
  expect(secrets(main, undefined, []).apiKey).toBe('key');
  expect(secrets({ baseUrl: 'https://two.example/v1' }, undefined, []).apiKey).toBeUndefined();
});
