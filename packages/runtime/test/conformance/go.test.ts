import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { desk, refund } from '../calls/desk.ts';

/** Where Debian's golang-golang-x-mod-dev puts its sources. */
const GOPATH = '/usr/share/gocode';

function judgedByGo(keys, proofs) {
  const home = mkdtempSync(join(tmpdir(), 'tollgate-go-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const offline = {
    GO111MODULE: 'off',
    GOTOOLCHAIN: 'local',
    GOTELEMETRY: 'off',
    CGO_ENABLED: '0',
  };
  return execFileSync('go', ['run', join(import.meta.dirname, 'go/main.go')], {
    input: JSON.stringify({ keys, proofs }),
    env: { PATH: process.env.PATH, HOME: home, GOPATH, ...offline },
    encoding: 'utf8',
  })
    .trim()
    .split('\n');
}

test("Go's note and tlog accept our checkpoints and proofs, at every size, and refuse altered ones", async () => {
  const { runtime } = desk();
  const calls = [];
  const checkpoints = [];
  const proofs = [];
  for (let order = 0; order < 70; order++) {
    const args = { order: `${order} é😀`, amount: 5 };
    calls.push(await runtime.call(refund(5, { args, sessionId: `s${order % 7}` })));
    for (const { sessionId, callId } of [calls[0], calls[order >> 1], calls[order]])
      proofs.push(await runtime.prove(sessionId, callId));
    checkpoints.push(await runtime.checkpoint());
    proofs.push(await runtime.proveGrowth(checkpoints[order >> 1]));
  }
  for (const earlier of checkpoints) proofs.push(await runtime.proveGrowth(earlier));

  const [call, growth] = [proofs[100], proofs.at(-20)];
  const { action } = call.openings;
  const altered = [
    { ...call, index: call.index + 1 },
    { ...call, checkpoint: call.checkpoint.replace(/\n\d+\n/, '\n99\n') },
    { ...call, openings: { ...call.openings, action: { ...action, text: '{}' } } },
    { ...growth, path: growth.path.toReversed() },
  ];
  const verdicts = judgedByGo(await runtime.checkpointKeys(), [...proofs, ...altered]);
  expect(verdicts.slice(0, proofs.length)).toEqual(proofs.map(() => 'ok'));
  expect(verdicts.slice(proofs.length)).toEqual([
    expect.stringContaining('invalid transparency proof'),
    expect.stringContaining('invalid signature'),
    'wrong opening: action',
    expect.stringContaining('invalid transparency proof'),
  ]);
});
