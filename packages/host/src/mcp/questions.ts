import type { Answerer, UpstreamHooks } from '@tollgate/adapter-mcp/internal';
import type { HandlerContext } from '@tollgate/toolset';
import type { Configuration } from '../configuration/load.ts';

/** Who answers the questions that a server asks during a call. */
export const answerers = new WeakMap<HandlerContext, Answerer>();

/** Every command tells the servers the same, since one that may ask can have more tools. */
export const questionHooks = ({ settings }: Configuration): UpstreamHooks =>
  settings.proxy?.serversMayAsk ? { answererOf: ({ call }) => answerers.get(call) } : {};
