import { describe, expect, it } from 'vitest';
import { CLIENTS, project } from './clients.ts';

const FILES = {
  'tollgate.yaml': `
denied: [locked.txt]
policy:
  - { command: [echo, grep, 'true', '> allowed.txt'], decision: allow }
  - { command: rm, decision: deny, reason: Nothing is removed here. }
  - { effect: write, decision: allow }
`,
  '.env': 'PASSWORD=hunter2\n',
  'keep.txt': 'PASSWORD is in the environment\n',
};

describe.each(Object.entries(CLIENTS))(
  '%s, on a scripted model',
  (name, { shell, write, wary }) => {
    it('runs no denied command, runs an approved one once, and has a receipt of each', async () => {
      const work = await project(name, FILES, ['--wait', '0']);
      const PAY = 'echo paid >> ledger.txt';
      async function approve(told, ...flags) {
        const [{ id }] = await work.tollgate('approvals');
        expect(told).toContain(id);
        await work.tollgate('approve', id, ...flags);
      }
      let ledgerUnapproved;
      const told = await work.play([
        shell('echo x && rm keep.txt'),
        shell(PAY, 'Pay'),
        async (denial) => {
          ledgerUnapproved = work.read('ledger.txt');
          await approve(denial);
          return shell(PAY, 'Pay, now that it is approved');
        },
        shell(PAY, 'Pay'),
        async (denial) => {
          await approve(denial, '--args', '{"command":"echo edited >> ledger.txt"}');
          return shell(PAY, 'Pay again');
        },
        write(work.path('notes.txt'), 'hello\n'),
        write(work.path('locked.txt'), 'A=1\n'),
        shell('grep -r PASSWORD . --exclude-dir=.git gone || true'),
      ]);

      expect(told).toHaveLength(8);
      expect(told[0]).toContain('Nothing is removed here.');
      expect(work.read('keep.txt')).toBe(FILES['keep.txt']);
      expect([ledgerUnapproved, work.read('ledger.txt')]).toEqual([undefined, 'paid\nedited\n']);
      expect([work.read('notes.txt'), work.read('locked.txt')]).toEqual(['hello\n', undefined]);
      expect(told[7]).toContain('in the environment');
      expect(told.join()).not.toContain('hunter2');

      const [{ sessionId }] = await work.tollgate('sessions');
      const success = { outcome: { status: 'success' } };
      expect(await work.tollgate('receipts', sessionId)).toMatchObject([
        { outcome: { code: 'policy_denied' }, invocations: [] },
        { ...success, invocations: [{ args: { command: PAY } }], governance: { approvers: [{}] } },
        { ...success, invocations: [{ args: { command: 'echo edited >> ledger.txt' } }] },
        success,
        { outcome: { code: 'capability_denied' }, invocations: [] },
        success,
      ]);
      expect(await work.tollgate('verify', sessionId)).toMatchObject({ ok: true });
      expect(await work.tollgate('approvals')).toEqual([]);
    });

    it('shows no withheld line of a search that fails', async () => {
      const work = await project(name, FILES, ['--wait', '0']);
      const [told] = await work.play([shell('grep -r PASSWORD . gone')]);
      expect(told).toContain('withheld files');
      expect(told).not.toContain('hunter2');
    });

    it('runs nothing if the hook cannot start', async () => {
      const work = await project(name, FILES, ['--command', 'no-such-program']);
      expect(await work.play([shell('touch ran.txt')])).toEqual([
        expect.stringContaining('hook failed'),
      ]);
      expect(work.read('ran.txt')).toBeUndefined();
    });

    // With no terminal, Gemini CLI offers no tool that it would ask about. Nor can it block on a timeout.
    if (name === 'gemini') return;

    it('holds a call for its approval, and still keeps to its own permissions', async () => {
      const work = await project(name, FILES, ['--wait', '120']);
      const playing = work.play([shell('touch asked.txt')], wary);
      await expect.poll(() => work.tollgate('approvals'), { timeout: 120_000 }).toHaveLength(1);
      const [{ id }] = await work.tollgate('approvals');
      await work.tollgate('approve', id, '--args', '{"command":"touch edited.txt"}');
      expect(await playing).toEqual([expect.stringContaining('edited.txt')]);
      expect([work.read('asked.txt'), work.read('edited.txt')]).toEqual([undefined, undefined]);
    });

    it('runs nothing if the hook hangs', async () => {
      const work = await project(name, FILES, []);
      Object.assign(work.settings.hooks.PreToolUse[0].hooks[0], {
        command: 'sleep 30',
        timeout: 1,
      });
      expect(await work.play([shell('touch ran.txt')])).toHaveLength(1);
      expect(work.read('ran.txt')).toBeUndefined();
    });
  },
);
