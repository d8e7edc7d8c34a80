import type { Outbox } from '@tollgate/ports';

/** Whether anyone is to be told of events. A subscription that nobody has renewed ends here. */
export async function hasSubscriptions(outbox: Outbox): Promise<boolean> {
  const [subscriptions, now] = [await outbox.subscriptions(), Date.now()];
  const lapsed = subscriptions.filter(({ lapsesAt }) => lapsesAt <= now).map(({ name }) => name);
  if (lapsed.length === 0) return subscriptions.length > 0;
  const backlogs = await outbox.backlogs();
  await outbox.lapse(now);
  for (const { name, count } of backlogs) {
    if (count === 0 || !lapsed.includes(name)) continue;
    const message = `The subscription "${name}" has lapsed, since no process delivers for it. Undelivered notifications that are given up: ${count}.`;
    process.emitWarning(message, 'TollgateWarning');
  }
  return subscriptions.length > lapsed.length;
}
