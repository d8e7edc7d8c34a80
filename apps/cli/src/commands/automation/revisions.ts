import {
  listAutomations,
  withAutomationFile,
  withAutomationRecords,
  withOwnAutomations,
} from '@tollgate/host/internal';
import { personOf, report } from '../../context.ts';
import type { Handler } from '../../context.ts';
import { dim, green } from '../../terminal/line.ts';
import { automationLine, definitionLines } from '../../views/automation.ts';
import { timeText } from '../../views/receipt.ts';

export const check: Handler = (context, file) =>
  withOwnAutomations(context.options, 'check', async (automations) => {
    const definition = await withAutomationFile(file, context.io.cwd(), (given) =>
      automations.check(given),
    );
    const heading = [green('✓ '), `${definition.name} is valid.`];
    return report(context, definition, [heading, ...definitionLines(definition)]);
  });

export const publish: Handler = (context, file) =>
  withOwnAutomations(context.options, 'publish', async (automations) => {
    const published = await withAutomationFile(file, context.io.cwd(), (given) =>
      automations.publish(given, { by: personOf(context) }),
    );
    const { revision, definition } = published;
    const { name, grant: given } = await automations.get(definition.name);
    const advice = `It will not run until: tollgate automation grant ${name} --revision ${revision}`;
    return report(context, published, [
      [green('✓ '), `${name} is at revision ${revision}.`],
      ...definitionLines(definition),
      given ? `${given.by.id} has granted it.` : advice,
    ]);
  });

export const grant: Handler<{ readonly revision?: number }> = (context, name) =>
  withOwnAutomations(context.options, 'publish', async (automations) => {
    const { revision } = context.flags;
    const given = await automations.grant(name, { by: personOf(context), revision });
    const { nextAt } = await automations.get(name);
    const schedule = `A server or a worker will next run it at ${timeText(nextAt ?? 0)}.`;
    return report(context, given, [
      [green('✓ '), `${given.by.id} has granted revision ${given.revision} of ${name}.`],
      ...given.operations.map(({ tool, effect }) => [`  ${tool} `, dim(effect)]),
      ...(nextAt === undefined ? [] : [schedule]),
    ]);
  });

export const revoke: Handler = (context, name) =>
  withAutomationRecords(context.options, { name }, async (automations) => {
    await automations.revoke(name, { by: personOf(context) });
    return report(context, await automations.get(name), [
      [green('✓ '), `${name} has no grant now.`],
    ]);
  });

export const list: Handler = async (context) => {
  const all = await listAutomations(context.options);
  return report(context, all, all.length > 0 ? all.map(automationLine) : ['No automations.']);
};
