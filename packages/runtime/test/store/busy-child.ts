// Keeps a journal open, and makes calls until it is killed. It tells its parent of each.
import { openShop } from './shop.ts';

const { call } = openShop(process.argv[2]);
for (let index = 0; ; index++) {
  await call(`busy-${index}`, { sessionId: `busy-${index >> 2}` });
  process.send(index);
}
