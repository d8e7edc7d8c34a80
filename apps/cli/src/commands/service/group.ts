import type { Group } from '../../program/definition.ts';
import {
  allow,
  attribute,
  config,
  dataDir,
  json,
  measured,
  numeric,
  single,
  unattended,
} from '../../program/flags.ts';

const port = numeric(/^\d+$/, 'Give a number up to 65535, or 0 for any free port.', 65_535);

/** The commands that run Tollgate for a team. */
export const serviceGroup: Group = {
  heading: 'Serve',
  commands: [
    {
      usage: 'serve',
      summary: 'Serve the HTTP API and the approval console',
      options: [
        single('--host <address>', 'the address to listen on (default: 127.0.0.1)'),
        port('--port <number>', 'the port (default: 8787)'),
        ...unattended,
        json,
      ],
      examples: ['serve --model ollama/qwen3', 'serve --config team.yaml --host 0.0.0.0'],
      load: async () => (await import('./serve.ts')).serveCommand,
    },
    {
      usage: 'proxy',
      summary: "Stand between an editor's agent and the configured MCP servers",
      options: [
        measured('--wait <seconds>', 'how long to hold a call that needs a person (default: 30)'),
        attribute,
        allow,
        config,
        dataDir,
      ],
      examples: ['proxy --config /home/me/shop/tollgate.yaml'],
      load: async () => (await import('./proxy.ts')).proxy,
    },
    {
      usage: 'worker',
      summary: 'Run the sessions that servers accept, on a shared journal',
      options: unattended,
      examples: ['worker --config /etc/tollgate/tollgate.yaml'],
      load: async () => (await import('./worker.ts')).worker,
    },
  ],
};
