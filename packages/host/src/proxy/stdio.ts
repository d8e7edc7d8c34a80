// The proxy of one person's editor, in a process that the editor starts.
import { dirname, resolve } from 'node:path';
import type { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { UpstreamHooks } from '@tollgate/adapter-mcp/internal';
import { projectOf } from '@tollgate/adapter-sqlite/internal/project';
import type { WaitingRequest } from '@tollgate/runtime';
import { digestOf } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { Attributes } from '@tollgate/types';
import { DEFAULT_TENANT, messageOf, processRedactor } from '@tollgate/types/internal';
import { compose } from '../compose.ts';
import { configurationOf } from '../configuration/load.ts';
import type { HostOptions } from '../options.ts';
import { openOwnJournal } from '../project/find.ts';
import { workplaceOf } from '../workplace.ts';
import { PipeTransport } from './pipes.ts';
import type { Pipes } from './pipes.ts';
import { brokenServers, proxyServers } from './server.ts';
import type { ServerFactory } from './server.ts';
import type { Visitor } from './visitor.ts';

/** Who uses the proxy, and how. */
export interface ProxyUse extends Pipes {
  readonly caller: string;
  readonly attributes?: Attributes;
  /** In place of the configuration's. */
  readonly waitSeconds?: number;
  readonly onWaiting: (request: WaitingRequest) => void;
}

/** A proxy that is reading its input. */
export interface RunningProxy {
  /** Resolves once its client has gone. */
  readonly ended: Promise<void>;
  close(): Promise<void>;
}

function serve(transport: PipeTransport, factory: ServerFactory): RunningProxy {
  const serving = serveStdio(factory, { transport });
  return { ended: transport.ended, close: () => transport.finish().then(() => serving.close()) };
}

/** Tells the client that nothing can be run, and why. */
export const serveProblem = (pipes: Pipes, problem: string): RunningProxy =>
  serve(new PipeTransport(pipes), brokenServers(problem));

/** Stands in front of the configured modules and MCP servers. Closing it ends the servers. */
export async function startProxy(options: HostOptions, use: ProxyUse): Promise<RunningProxy> {
  const { caller, attributes, onWaiting } = use;
  const configuration = await configurationOf(options);
  const { file, settings } = configuration;
  const sources = [...Object.keys(settings.mcpServers ?? {}), ...(settings.modules ?? [])];
  if (file === undefined || sources.length === 0) {
    const message = file
      ? `${file} has no mcpServers or modules to stand in front of; add them.`
      : `There is no tollgate.yaml in ${resolve(options.cwd)}; name one with --config, by its full path.`;
    throw new TollgateError('configuration_invalid', message);
  }

  let current: McpServer | undefined;
  const onListChanged: UpstreamHooks['onListChanged'] = (_server, list) =>
    void current?.server
      .notification({ method: `notifications/${list}/list_changed` })
      .catch(() => undefined);
  const runtime = await compose({
    configuration,
    options,
    // An editor starts it in any folder.
    folder: workplaceOf(configuration, { ...options, cwd: dirname(file) }).folder,
    willRun: true,
    onlyCalls: true,
    openJournal: () => openOwnJournal(options),
    mcp: { onListChanged },
  });

  const redactor = processRedactor(runtime.options.secrets);
  const transport = new PipeTransport(use);
  const visitor: Visitor = {
    // A console shows only the sessions of its tenants.
    authority: { caller, tenant: DEFAULT_TENANT },
    attributes,
    mayApprove: () => true,
    answer: ({ id }, isApproved) => runtime[isApproved ? 'approve' : 'deny'](id, { by: caller }),
    onWaiting,
    written: (id) => transport.written(id),
    explain: (error) => redactor.redact(messageOf(error)),
  };
  const factory = await proxyServers({
    runtime,
    redactor,
    // Not of what the file says: a call that waits must still be joined after an edit to the policy.
    series: `proxy-${digestOf(projectOf(options).path).slice(0, 8)}`,
    waitSeconds: use.waitSeconds ?? settings.proxy?.waitSeconds,
    askInPlace: settings.proxy?.askInPlace,
    announcesChanges: true,
    visitorOf: () => visitor,
  });
  const running = serve(transport, (context) => (current = factory(context)));
  return { ...running, close: () => running.close().finally(() => runtime.close()) };
}
