import { applyPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { surprisesEditor } from '../src/gate/edit.ts';
import { harness, tool } from './harness.ts';

const ASK = [{ decision: 'ask' }];
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const OTHER_TOKEN = `ghp_${'c3D4'.repeat(9)}`;

function asking(preview, more = {}) {
  const rig = harness([tool({ preview, ...more })], { policy: ASK });
  const { environment } = rig;
  async function admit(args = {}, shown?) {
    const approvals = [{ by: { id: 'lead', authenticated: false }, at: 1000 }];
    const consent = shown && JSON.parse(JSON.stringify({ proposal: shown.proposal, approvals }));
    return rig.gate.admit(await rig.prepare(args), { environment, consent });
  }
  return { ...rig, admit };
}

const previewOf = async (given) => (await asking(() => given).admit()).proposal.preview;
const fail = () => Promise.reject(new Error('The shop is down.'));

test('is made only for a call that asks, and is no part of its digest', async () => {
  const preview = vi.fn(({ order }) => `Refunds order ${order}.`);
  for (const decision of ['allow', 'deny'])
    await harness([tool({ preview })], { policy: [{ decision }] }).call();
  expect(preview).not.toHaveBeenCalled();
  const { proposal } = await asking(preview).admit({ order: 7 });
  expect(proposal.preview.text).toBe('Refunds order 7.');
  expect(proposal.toolDigest).toBe(tool().entry.digest);
  expect(() => tool({ preview: 'Refunds' })).toThrow('preview: must be a function');
});

test.each(['write', 'execute', 'network', 'interact'])(
  'of a tool with the effect %s can change nothing',
  async (effect) => {
    const tried = [];
    async function preview(_, call) {
      const uses = [
        () => call.workspace.write('a', 'x'),
        () => call.workspace.read('other', { maxBytes: 1 }),
        () => call.observations.record('x'),
        () => call.media.writeImage({ bytes: Uint8Array.of(1) }),
      ];
      for (const use of uses) tried.push(await use().catch(({ code }) => code));
      tried.push(call.process, call.network, call.interaction);
      await call.workspace.read('a', { maxBytes: 1 });
      return 'Looked.';
    }
    const files = effect === 'interact' ? { reads: ['file:a'] } : { writes: ['file:a'] };
    const footprint = () => ({ reads: ['host:shop.test'], ...files });
    const rig = asking(preview, { effect, footprint });
    rig.environment.media = { writeImage: async () => rig.accesses.push(['image']) };
    await rig.admit();
    expect(tried).toEqual([
      ...['undeclared_access', 'undeclared_access', 'observations_unavailable'],
      ...['media_unavailable', undefined, undefined, undefined],
    ]);
    expect(rig.accesses).toEqual([['read', { path: 'a', maxBytes: 1 }]]);
  },
);

describe('a diff', () => {
  test('turns the one text into the other', async () => {
    const line = fc.constantFrom('a', 'b', 'c\r', '', '-', '+', '@@ -9', '\\', ' ');
    const text = fc.array(line, { minLength: 2, maxLength: 40 }).map((lines) => lines.join('\n'));
    const property = fc.asyncProperty(text, text, async (before, after) => {
      const { diff = '' } = await previewOf({ before, after });
      expect(applyPatch(before, diff, { autoConvertLineEndings: false })).toBe(after);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each([
    [{ after: 'a\nb' }, '@@ -0,0 +1,2 @@\n+a\n+b\n'],
    [{ before: 'a\n' }, '@@ -1,1 +0,0 @@\n-a\n'],
    [{ before: '1\n2\n3\n4\na\n', after: '1\n2\n3\n4\nb\n' }, /^@@ -2,4 \+2,4 @@\n 2\n/],
    [{ before: '1\n2\n3\n4\na\n', after: '1\n2\n3\n4\nb\n', isPart: true }, /^@@.*\n 1\n/],
  ])('of %j', async (given, diff) => {
    expect((await previewOf(given)).diff).toMatch(diff);
  });

  test('with too many edits to search shows all of both texts', async () => {
    const rows = (word) => Array.from({ length: 3000 }, (_, at) => `${word} ${at}\n`).join('');
    const { diff } = await previewOf({ before: rows('old'), after: rows('new') });
    expect(applyPatch(rows('old'), diff)).toBe(rows('new'));
  });

  test('stands for an argument only if it shows a change, and all of it', async () => {
    const coversOf = async (given) => (await previewOf({ ...given, covers: ['body'] })).covers;
    expect(await coversOf({ before: TOKEN, after: 'b' })).toEqual(['body']);
    expect(await coversOf({ before: 'a', after: 'a' })).toBeUndefined();
    expect(await coversOf({ after: TOKEN })).toBeUndefined();
    expect(await coversOf({ before: TOKEN, after: 'b', isPart: true })).toBeUndefined();
    expect(await coversOf({ after: 'line\n'.repeat(60_000) })).toBeUndefined();
  });
});

describe('holds no secret', () => {
  test('and still shows that one changes', async () => {
    const { diff } = await previewOf({ before: `a\n${TOKEN}\n`, after: `a\n${OTHER_TOKEN}\n` });
    expect(diff).toBe('@@ -1,2 +1,2 @@\n a\n-[redacted]\n+[redacted]\n');
  });

  test('where only the end of a key is near the change', async () => {
    const body = `${'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC'.repeat(2)}\n`.repeat(9);
    const key = `-----BEGIN PRIVATE KEY-----\n${body}-----END PRIVATE KEY-----\n`;
    const { diff } = await previewOf({ before: `${key}a\n`, after: `${key}b\n` });
    expect(diff).toMatch(/^@@.*\n \[redacted\]\n \[redacted\]\n -----END/);
    expect(diff).not.toContain('MIIE');
  });

  test.each([
    ({ password }) => `Sets ${password}.`,
    ({ password }) => Promise.reject(new Error(`Cannot set ${password}.`)),
  ])('that is an argument (%#)', async (preview) => {
    const input = z.object({ password: z.string().meta({ writeOnly: true }) });
    const { proposal } = await asking(preview, { input }).admit({ password: 'correct horse' });
    expect(proposal.preview.text).toMatch(/ \[redacted\]\.$/);
  });
});

test.each([
  ['a text', { text: 'é'.repeat(200_000), after: 'a' }],
  ['a diff', { text: 'A file', after: 'line\n'.repeat(60_000) }],
])('%s past the limit is cut, says so, and gives no basis', async (_, given) => {
  const { proposal } = await asking(() => ({ ...given, basis: 'v1' })).admit();
  const { text, diff = '', partial } = proposal.preview;
  expect([text.split('\n')[0], partial, proposal.basis]).toEqual([
    'This preview is cut at 256 KiB. The rest is not shown.',
    true,
    undefined,
  ]);
  expect(Buffer.byteLength(text + diff) / 1024).toBeCloseTo(256, 0);
});

test.each([
  ['throws', fail, 'The shop is down.'],
  ['hangs', () => new Promise(() => {}), 'not ready in time'],
  ['gives nothing', () => undefined, 'not valid'],
  ['misspells a key', () => ({ befor: 'a' }), 'befor'],
  ['gives too much to compare', () => ({ before: 'a'.repeat(5e6) }), '4194304'],
])('one that %s says so, and the call can still be approved', async (_, preview, reason) => {
  const { admit } = asking(preview, { timeoutMs: 200 });
  const asked = await admit();
  expect(asked).toMatchObject({ kind: 'ask', proposal: { preview: { partial: true } } });
  expect(asked.proposal.preview.text).toMatch(new RegExp(`^There is no preview. .*${reason}`, 's'));
  expect((await admit({}, asked)).kind).toBe('start');
});

test('has ten seconds, however long its tool may take', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const asked = asking(() => new Promise(() => {})).admit();
  await vi.advanceTimersByTimeAsync(10_000);
  expect((await asked).proposal.preview.text).toContain('not ready in time');
});

describe('an approval', () => {
  const long = (end) => () => `${'a'.repeat(300_000)}${end}`;
  const at = (basis) => () => ({ text: 'Same', basis });

  test.each([
    ['its text', () => 'Leaves $5', () => 'Leaves $0', 'its preview changed'],
    ['its basis', at('v1'), at('v2'), 'its preview changed'],
    ['what was cut', long('1'), long('2'), 'its preview changed'],
    ['a secret', () => TOKEN, () => OTHER_TOKEN, 'its preview changed'],
    ['whether it works', () => 'Leaves $5', fail, 'its preview could not be made again'],
  ])('ends with a change in %s', async (_, first, second, lapsed) => {
    const { admit } = asking(vi.fn(second).mockImplementationOnce(first));
    const again = await admit({}, await admit());
    expect(again).toMatchObject({ kind: 'ask', lapsed });
    expect((await admit({}, again)).kind).toBe('start');
  });

  test('gives the intent its basis, and no second copy of the preview', async () => {
    const { admit } = asking(at('v1'));
    const { proposal } = await admit({}, await admit());
    expect([proposal.basis, proposal.preview]).toEqual(['v1', undefined]);
  });

  test.each([
    ['failed', () => asking(fail)],
    ['did not exist yet', () => asking(undefined)],
  ])('whose preview %s stands, and is no sight of the one that there is now', async (_, before) => {
    const started = await asking(at('v1')).admit({}, await before().admit());
    expect([started.kind, started.proposal.basis]).toEqual(['start', undefined]);
  });
});

test.each([
  ['keeps the preview', () => 'Same', false],
  ['changes it', ({ n }) => `Pays ${n}`, true],
  ['changes it on the same basis', ({ n }) => ({ text: `Pays ${n}`, basis: 'v1' }), false],
  ['changes its basis', ({ n }) => ({ text: 'Pays', basis: `v${n}` }), true],
])('an edit that %s', async (_, preview, asksAgain) => {
  const { admit } = asking(preview);
  const [shown, edited] = [await admit({ n: 1 }), await admit({ n: 2 })];
  expect(surprisesEditor(shown.proposal, edited.proposal)).toBe(asksAgain);
});
