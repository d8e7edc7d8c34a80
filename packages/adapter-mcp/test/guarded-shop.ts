import { createHash, randomUUID } from 'node:crypto';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { fake, serveFetch, tool } from './fixtures.ts';
import { shopServer } from './sdk-shop.js';

/**
 * A server behind OAuth, with its authorisation server. `pay` needs the scope `write`, and `leak`
 * repeats every secret. A refresh token works once, and a second use revokes everything.
 */
export async function guardedShop() {
  const plan = fake([tool('look'), tool('pay'), tool('leak')]);
  const handler = createMcpHandler((context) => shopServer(plan.file, context));
  onTestFinished(() => handler.close());
  const [codes, access, refresh] = [new Map(), new Map(), new Map()];
  const state = { secrets: [], tokenRequests: [], answer: undefined, isDown: false };

  function issue(map, value) {
    state.secrets.push(randomUUID());
    map.set(state.secrets.at(-1), value);
    return state.secrets.at(-1);
  }

  function scopeGranted(form, authorization) {
    if (form.grant_type === 'client_credentials') {
      return authorization === `Basic ${btoa('robot:robot-secret-123')}` ? form.scope : undefined;
    }
    if (form.grant_type === 'refresh_token') {
      const scope = refresh.get(form.refresh_token);
      if (!refresh.delete(form.refresh_token)) for (const map of [access, refresh]) map.clear();
      return scope;
    }
    const asked = codes.get(form.code);
    const challenge = createHash('sha256').update(form.code_verifier).digest('base64url');
    return asked?.code_challenge === challenge ? asked.scope : undefined;
  }

  const ROUTES = {
    '/resource': () =>
      Response.json({ resource: `${origin}/mcp`, authorization_servers: [origin] }),
    '/.well-known/oauth-authorization-server': () =>
      Response.json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
      }),
    '/register': async (request) => Response.json({ ...(await request.json()), client_id: 'new' }),
    '/authorize'(request) {
      const asked = Object.fromEntries(new URL(request.url).searchParams);
      const answer = { state: asked.state, ...(state.answer ?? { code: issue(codes, asked) }) };
      return Response.redirect(`${asked.redirect_uri}?${new URLSearchParams(answer)}`);
    },
    async '/token'(request) {
      const form = Object.fromEntries(await request.formData());
      state.tokenRequests.push({ ...form, headers: Object.fromEntries(request.headers) });
      if (state.isDown) return new Response(`Down: ${JSON.stringify(form)}`, { status: 503 });
      const scope = scopeGranted(form, request.headers.get('authorization'));
      if (scope === undefined) return Response.json({ error: 'invalid_grant' }, { status: 400 });
      const tokens = { access_token: issue(access, scope), refresh_token: issue(refresh, scope) };
      return Response.json({ ...tokens, token_type: 'Bearer' });
    },
    async '/mcp'(request) {
      const scope = access.get(request.headers.get('authorization')?.slice('Bearer '.length));
      const turnAway = (status, words) => {
        const challenge = `Bearer resource_metadata="${origin}/resource", ${words}`;
        return new Response(null, { status, headers: { 'www-authenticate': challenge } });
      };
      if (scope === undefined) return turnAway(401, 'scope="read"');
      const name = request.headers.get('mcp-name');
      if (name === 'pay' && !scope.includes('write')) {
        return turnAway(403, 'error="insufficient_scope", scope="write"');
      }
      if (name !== 'leak') return handler.fetch(request);
      const content = [{ type: 'text', text: [...access.keys(), ...refresh.keys()].join(' ') }];
      const { id } = await request.json();
      return Response.json({ jsonrpc: '2.0', id, result: { resultType: 'complete', content } });
    },
  };
  const { origin } = await serveFetch(
    (request) =>
      ROUTES[new URL(request.url).pathname]?.(request) ?? new Response(null, { status: 404 }),
  );
  return Object.assign(state, {
    origin,
    url: `${origin}/mcp`,
    received: plan.received,
    expire: () => access.clear(),
    revoke: () => [access, refresh].forEach((map) => map.clear()),
  });
}
