// A client refuses a whole list for one faulty item, and here one list holds every server's.
import { isSpecType } from '@modelcontextprotocol/server';
import type { Tool as Definition } from '@modelcontextprotocol/server';
import type { Upstream } from '@tollgate/adapter-mcp/internal';
import type { Runtime, Tool } from '@tollgate/runtime';
import { compileSchema, receivedSchema } from '@tollgate/toolset/internal';
import type { Json, JsonObject, Redactor } from '@tollgate/types';
import { isJsonObject, restoreNumbers } from '@tollgate/types/internal';

/** What holds a tool's or a server's own data, in which `null` means something. */
const OPAQUE = new Set(['inputSchema', 'outputSchema', '_meta']);

/** A tool that clients can call. One that the policy could never grant is not listed. */
export interface OfferedTool {
  readonly tool: Tool;
  readonly definition: Definition;
  readonly isListed: boolean;
}

/** Servers write `null` for much that they leave out, and clients refuse that. */
export function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(
    members.map(([key, member]) => [key, OPAQUE.has(key) ? member : withoutNulls(member)]),
  );
}

/** Older clients take only objects as the schemas of properties. */
function withObjectProperties(schema: JsonObject): JsonObject {
  if (!isJsonObject(schema.properties)) return schema;
  const properties = Object.entries(schema.properties).map(
    ([name, one]) => [name, one === true ? {} : one === false ? { not: {} } : one] as const,
  );
  return { ...schema, properties: Object.fromEntries(properties) };
}

/** Clients compile every output schema as they list. */
async function isUsable(schema: JsonObject): Promise<boolean> {
  try {
    const source = JSON.parse(restoreNumbers(JSON.stringify(schema))) as JsonObject;
    return (await compileSchema(receivedSchema(source, 'third_party')).fault()) === undefined;
  } catch {
    return false;
  }
}

async function definitionOf({ entry }: Tool, listed: JsonObject | undefined): Promise<Definition> {
  const { name, description, effect, schema } = entry;
  const own = listed ?? {
    inputSchema: schema.jsonSchema,
    annotations: { readOnlyHint: effect === 'read' },
  };
  const { inputSchema, outputSchema, ...rest } = withoutNulls(own) as JsonObject;
  const least = {
    name,
    description,
    inputSchema: { ...withObjectProperties(inputSchema as JsonObject), type: 'object' as const },
  };
  const hasOutput = isJsonObject(outputSchema) && (await isUsable(outputSchema));
  // Tasks are not passed on.
  const whole = {
    ...rest,
    ...least,
    ...(hasOutput && { outputSchema: withObjectProperties(outputSchema) }),
    execution: undefined,
  };
  return isSpecType.Tool(whole) ? whole : least;
}

/** The runtime's tools by name, but for those that are built in or that no agent is offered. */
export async function offeredTools(
  runtime: Runtime,
  upstreams: readonly Upstream[],
  redactor: Redactor,
): Promise<Map<string, OfferedTool>> {
  const listed = new Map(
    upstreams.flatMap(({ tools }) => tools.map((one) => [one.tool.entry.name, one.definition])),
  );
  const offered = new Map<string, OfferedTool>();
  for (const { tool, isGrantable } of runtime.tools()) {
    const { name, origin } = tool.entry;
    if (origin === 'builtin' || tool.entry.offered === false) continue;
    const definition = redactor.redactJson(
      await definitionOf(tool, listed.get(name)),
      'redactKnown',
    );
    offered.set(name, { tool, definition, isListed: isGrantable });
  }
  return offered;
}
