// Another process that uses a journal. It performs the calls that its parent sends, one by one.
import { migrate } from '../src/format.ts';
import { backUpJournal, restoreJournal, rotateSigningKey, sqliteJournal } from '../src/index.ts';
import { openFile, withWriteLock } from '../src/open.ts';

let journal;
let claim;

const calls = {
  open(path) {
    journal = sqliteJournal(path);
    return journal.signer.keyId;
  },
  async claim(sessionId) {
    claim = await journal.claim(sessionId);
    return { epoch: claim.epoch, holder: claim.holder };
  },
  append: (commit) => claim.append(commit),
  deleteSession: () => claim.deleteSession(),
  bindKey: (key, sessionId) => journal.bindKey(key, sessionId),
  send: (sessionId, record) => journal.send(sessionId, record),
  sendTogether: (sends) =>
    Promise.all(sends.map(([id, record]) => journal.send(id, record).catch((error) => error.code))),
  backUp: backUpJournal,
  restore: restoreJournal,
  head: () => journal.log.head(),
  rotate: (path) => rotateSigningKey(path).keyId,

  /** Reports each record once it is acknowledged, until the process is killed. */
  async appendForEver() {
    for (let sequence = 1; ; sequence += 2) {
      const records = [sequence, sequence + 1].map((n) => ({ sequence: n, body: '', hash: '' }));
      await claim.append({ records, status: 'active', time: 1, inboxRead: 0 });
      process.send({ acknowledged: sequence + 1 });
    }
  },

  /** Dies with the migration's statements done, and its transaction open. */
  dieMigrating(path) {
    const migrateAndDie = (file) =>
      withWriteLock(file.connection, () => {
        migrate(file);
        process.kill(process.pid, 'SIGKILL');
      });
    openFile(path, migrateAndDie, { migrates: false });
  },

  stepClock(ms) {
    const { now } = Date;
    Date.now = () => now() + ms;
  },

  /** Permissions do not bind root. */
  dropPrivileges() {
    if (process.getuid() === 0) process.setuid(65534);
  },

  /** Leaves nothing but the journal to keep the process alive. */
  watchAndDisconnect() {
    claim.watch(() => undefined);
    setImmediate(() => process.disconnect());
  },
};

process.on('message', async ({ name, args }) => {
  try {
    process.send({ value: await calls[name](...args) });
  } catch (error) {
    process.send({ error: { ...error, message: error.message } });
  }
});
process.send({ ready: true });
