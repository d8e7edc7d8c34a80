// The resources and prompts of all the servers, as those of one. A prompt's name has its server's in
// front, as a tool's has. A resource keeps its URI, since results link to it.
import {
  isSpecType,
  ProtocolError,
  ProtocolErrorCode,
  UriTemplate,
} from '@modelcontextprotocol/server';
import type {
  CompleteRequestParams,
  CompleteResult,
  Prompt,
  Resource,
  ResourceTemplateType,
} from '@modelcontextprotocol/server';
import type { Upstream } from '@tollgate/adapter-mcp/internal';
import type { Runtime, Tool } from '@tollgate/runtime';
import type { JsonObject, Redactor } from '@tollgate/types';
import { contentToolName } from './content-tools.ts';
import type { ContentKind } from './content-tools.ts';
import { withoutNulls } from './tools.ts';

/** A server, and the tool through which one kind of its content is fetched. */
interface Source {
  readonly upstream: Upstream;
  readonly tool: Tool;
  readonly isGrantable: boolean;
}

interface Items {
  readonly resources: Resource;
  readonly resourceTemplates: ResourceTemplateType;
  readonly prompts: Prompt;
}

const IS_FIT = {
  resources: isSpecType.Resource,
  resourceTemplates: isSpecType.ResourceTemplate,
  prompts: isSpecType.Prompt,
};

const schemeOf = (uri: string): string => uri.slice(0, uri.indexOf(':') + 1).toLowerCase();

const notFound = (what: string, about: object): ProtocolError =>
  new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no such ${what}.`, about);

function matches(template: string, uri: string): boolean {
  try {
    return template === uri || new UriTemplate(template).match(uri) !== null;
  } catch {
    return false;
  }
}

/** Lists them, and finds the server that has one. */
export class Contents {
  readonly #sources: Record<ContentKind, readonly Source[]>;
  readonly #redactor: Redactor;
  readonly #hasTenants: boolean;

  constructor(
    runtime: Runtime,
    upstreams: readonly Upstream[],
    redactor: Redactor,
    hasTenants: boolean,
  ) {
    const tools = new Map(runtime.tools().map((one) => [one.tool.entry.name, one]));
    const sourcesOf = (kind: ContentKind): Source[] =>
      upstreams.flatMap((upstream) => {
        const found = tools.get(contentToolName(upstream.name, kind));
        return found ? { ...found, upstream } : [];
      });
    this.#sources = { resources: sourcesOf('resources'), prompts: sourcesOf('prompts') };
    this.#redactor = redactor;
    this.#hasTenants = hasTenants;
  }

  has(kind: ContentKind): boolean {
    return this.#sources[kind].length > 0;
  }

  /** Tenants share a server, so its list of resources may name what another tenant's call has made. */
  async resources(signal: AbortSignal): Promise<Resource[]> {
    if (this.#hasTenants) return [];
    return (await this.#offered('resources', signal)).map(({ item }) => item);
  }

  async templates(signal: AbortSignal): Promise<ResourceTemplateType[]> {
    return (await this.#offered('resourceTemplates', signal)).map(({ item }) => item);
  }

  async prompts(signal: AbortSignal): Promise<Prompt[]> {
    const offered = await this.#offered('prompts', signal);
    return offered.map(({ source, item }) => ({
      ...item,
      name: `${source.upstream.name}__${item.name}`,
    }));
  }

  /** The first server that lists a URI, or else has a template for it, or else alone uses its scheme. */
  async sourceOfResource(uri: string, signal: AbortSignal): Promise<Source> {
    const sources = this.#sources.resources;
    if (sources.length === 1 && sources[0]) return sources[0];
    const [resources, templates] = await Promise.all([
      this.#listed('resources', sources, signal),
      this.#listed('resourceTemplates', sources, signal),
    ]);
    const alike = new Set(
      [
        ...resources.filter(({ item }) => schemeOf(item.uri) === schemeOf(uri)),
        ...templates.filter(({ item }) => schemeOf(item.uriTemplate) === schemeOf(uri)),
      ].map(({ source }) => source),
    );
    const found =
      resources.find(({ item }) => item.uri === uri)?.source ??
      templates.find(({ item }) => matches(item.uriTemplate, uri))?.source ??
      (alike.size === 1 ? [...alike][0] : undefined);
    if (!found) throw notFound('resource', { uri });
    return found;
  }

  /** With the name that its server has for it. */
  sourceOfPrompt(name: string): Source & { readonly name: string } {
    const [source] = this.#sources.prompts
      .filter(({ upstream }) => name.startsWith(`${upstream.name}__`))
      .sort((one, other) => other.upstream.name.length - one.upstream.name.length);
    if (!source) throw notFound('prompt', { name });
    return { ...source, name: name.slice(source.upstream.name.length + 2) };
  }

  /** Suggestions name what a server has, so they are given only where a list would be. */
  async complete(
    { ref, argument, context }: CompleteRequestParams,
    signal: AbortSignal,
  ): Promise<CompleteResult> {
    const source =
      ref.type === 'ref/prompt'
        ? this.sourceOfPrompt(ref.name)
        : await this.sourceOfResource(ref.uri, signal);
    const { upstream, isGrantable } = source;
    if (!isGrantable || this.#hasTenants || !upstream.capabilities.completions)
      return { completion: { values: [] } };
    const params = {
      ref: 'name' in source ? { ...ref, name: source.name } : ref,
      argument,
      context,
    };
    const result = await upstream.request('completion/complete', params as JsonObject, { signal });
    return this.#redactor.redactJson(withoutNulls(result), 'redactKnown') as CompleteResult;
  }

  #offered<What extends keyof Items>(
    what: What,
    signal: AbortSignal,
  ): Promise<{ source: Source; item: Items[What] }[]> {
    const sources = this.#sources[what === 'prompts' ? 'prompts' : 'resources'];
    return this.#listed(
      what,
      sources.filter(({ isGrantable }) => isGrantable),
      signal,
    );
  }

  /** A server that is down takes no other's with it. */
  async #listed<What extends keyof Items>(
    what: What,
    sources: readonly Source[],
    signal: AbortSignal,
  ): Promise<{ source: Source; item: Items[What] }[]> {
    const lists = sources.map(async (source) => {
      const items = this.#redactor.redactJson(
        await source.upstream.list(what, { signal }),
        'redactKnown',
      );
      const fit: unknown[] = items.map(withoutNulls).filter((item) => IS_FIT[what](item));
      return fit.map((item) => ({ source, item: item as Items[What] }));
    });
    const settled = await Promise.allSettled(lists);
    if (settled.every(({ status }) => status === 'rejected')) await Promise.all(lists);
    return settled.flatMap((list) => (list.status === 'fulfilled' ? list.value : []));
  }
}
