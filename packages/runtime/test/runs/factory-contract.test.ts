import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { localWorkspace } from '@tollgate/adapter-local';
import { scriptedModel, sessionFactoryContract } from '@tollgate/testing';
import { onTestFinished, test } from 'vitest';
import { localSessionFactory } from '../../src/setup/local-factory.ts';
import { resolveAgents } from '../../src/agent/agent.ts';

/** The local factory keeps nothing itself: an application gives it its stores. */
function memoryConversation() {
  const batches = new Map();
  return {
    loadRecent: async (_operation, limit) => [...batches.values()].flat().slice(-limit),
    async append(_operation, { idempotencyKey, messages }) {
      if (!batches.has(idempotencyKey)) batches.set(idempotencyKey, messages);
    },
  };
}

async function local({ instructions, script }) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-factory-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const stored = [];
  const keep = async (_operation, records) => void stored.push(...[records].flat());
  const contextAudit = { snapshot: keep, derivation: keep, modelInvocation: keep };
  const conversations = { first: memoryConversation(), second: memoryConversation() };
  const agents = resolveAgents({ instructions, model: scriptedModel(script) });
  const factory = localSessionFactory(agents, {
    workspace: localWorkspace(folder),
    trace: { append: keep },
    conversations: (id) => ({ conversation: conversations[id], contextAudit }),
  });
  return { factory, stored: () => stored };
}

test.for(sessionFactoryContract)('the local factory: $name', ({ run }) => run(local));
