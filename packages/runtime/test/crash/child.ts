// Another process with a runtime. It does what its parent asks, and stops once where it is told to.
import { openShop } from './shop.ts';

const aborting = new AbortController();
let runtime;
let goOn;

const commands = {
  open(folder, { recovery, pauseAt, freezeAt }) {
    let hasStopped = false;
    async function reach(point, key) {
      if (hasStopped || (point !== pauseAt && point !== freezeAt)) return;
      hasStopped = true;
      await new Promise((resolve) => {
        goOn = resolve;
        process.send({ stopped: { key } }, () => {
          if (point !== freezeAt) return;
          // Stopping itself, it cannot be caught holding the database's write lock.
          process.kill(process.pid, 'SIGSTOP');
          resolve();
        });
      });
    }
    ({ runtime } = openShop(folder, { recovery, reach }));
  },
  run: (request) => runtime.run({ ...request, abortSignal: aborting.signal }),
  abort: () => aborting.abort(),
  goOn: () => goOn(),
};

process.on('message', async ({ id, name, args }) => {
  try {
    process.send({ id, value: await (commands[name] ?? runtime[name])(...args) });
  } catch (error) {
    process.send({ id, error: { code: error.code, message: error.message } });
  }
});
process.on('disconnect', () => process.exit());
process.send({ ready: true });
