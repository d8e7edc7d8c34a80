import type { Definition } from '../../program/definition.ts';
import { reading } from '../../program/flags.ts';

/** The commands that look after a project's MCP servers. */
export const mcpCommands: Definition = {
  usage: 'mcp',
  summary: "Review and accept MCP servers' tools, and log in to remote servers",
  commands: [
    {
      usage: 'list',
      summary: "Show each server's tools, and what has changed in those that are withheld",
      options: reading,
      examples: ['mcp list'],
      load: async () => (await import('./servers.ts')).list,
    },
    {
      usage: 'accept [server-or-tool]',
      summary: 'Accept changed and new tools as they are now, and show what changed',
      options: reading,
      examples: ['mcp accept shop', 'mcp accept shop__refund'],
      load: async () => (await import('./servers.ts')).accept,
    },
    {
      usage: 'login <server>',
      summary: 'Log in to a remote server with a browser',
      options: reading,
      examples: ['mcp login shop'],
      load: async () => (await import('./servers.ts')).login,
    },
    {
      usage: 'logout <server>',
      summary: "Forget a remote server's tokens",
      options: reading,
      examples: ['mcp logout shop'],
      load: async () => (await import('./servers.ts')).logout,
    },
  ],
};
