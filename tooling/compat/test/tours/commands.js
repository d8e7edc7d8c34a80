/** Runs each command that takes `--json`. `tollgate` adds that flag, and gives what was printed. */
export default async function tour({ tollgate, callTo, leaveInDoubt }) {
  async function wait(session, task) {
    const { waiting } = await tollgate('run', task, '--session', session);
    return waiting[0].id;
  }

  const write = await wait('approved', 'Write a.txt');
  await tollgate('approvals', 'approved');
  await tollgate('approve', write, '--by', 'lead', '--args', '{"path":"b.txt","content":"B"}');
  await tollgate('resume', 'approved');
  for (const command of ['show', 'receipts', 'export', 'verify'])
    await tollgate(command, 'approved');
  await tollgate('sessions');
  await tollgate('keys');
  await tollgate('policy', 'check');
  await tollgate('policy', 'replay', 'approved');
  await tollgate('show', 'no-such-session');

  await tollgate('deny', await wait('denied', 'Write a.txt'), '--reason', 'Not that file');
  const question = await wait('asked', callTo('ask_user', { question: 'Which?' }));
  await tollgate('answer', question, 'The second');
  await tollgate('steer', 'asked', 'Be brief');
  await tollgate('cancel', 'asked');
  await tollgate('settle', await leaveInDoubt(), '--outcome', 'happened');

  await tollgate('automation', 'check', 'digest.yaml');
  await tollgate('automation', 'publish', 'digest.yaml');
  await tollgate('automation', 'grant', 'digest');
  const run = await tollgate(
    'automation',
    'run',
    'digest',
    '--input',
    'notes=notes.md',
    '--key',
    'k',
  );
  await tollgate('automation', 'list');
  await tollgate('automation', 'runs', 'digest');
  for (const command of ['show', 'resume', 'cancel']) await tollgate('automation', command, run.id);
  await tollgate('automation', 'revoke', 'digest');
}
