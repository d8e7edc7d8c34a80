// Makes a client's tool into one that the gate can judge. The client runs it.
import { analyse, writeFile } from '@tollgate/tools/internal';
import { defineTool } from '@tollgate/toolset';
import type { HandlerContext, Tool, ToolDefinition, ToolPreview } from '@tollgate/toolset';
import type { Footprint, JsonObject } from '@tollgate/types';
import { z } from 'zod';
import { textsAt } from './built-ins.ts';
import type { Description } from './built-ins.ts';
import { placesOf, resourceOf } from './paths.ts';
import type { Place } from './paths.ts';
import { mayFetch, survey } from './script.ts';
import type { Survey } from './script.ts';

/** A person can be slow at the client's own prompt, and the end of a turn tells of most lost calls. */
const REPORT_TIMEOUT_MS = 60 * 60_000;

const textAt = (args: JsonObject, key = ''): string => textsAt(key)(args)[0] ?? '';

function surveyOf(place: Place, { script, folder }: Description, args: JsonObject): Survey {
  const starts = placesOf(place, textAt(args, folder) || '.');
  const [start, ...others] = new Map(starts.map((one) => [one.hostPath, one])).values();
  if (!start || others.length > 0) throw new Error('Give the folder by a plain, full path.');
  return survey(place, textAt(args, script), start);
}

function footprintOf(place: Place, description: Description, args: JsonObject): Footprint {
  const { script, reads, writes, hosts } = description;
  if (script !== undefined) return surveyOf(place, description, args).footprint;
  const resources = (paths: readonly string[] = []): string[] => [
    ...new Set(paths.flatMap((path) => placesOf(place, path).map(resourceOf))),
  ];
  const reached = hosts?.(args).map((host) => `host:${host}`) ?? [];
  // A fetch that names no host may reach any.
  if (hosts && reached.length === 0) reached.push('*');
  return { reads: [...resources(reads?.(args)), ...reached], writes: resources(writes?.(args)) };
}

/** The folders at which the paths in a call's output may start. None, unless it searches. */
export function searchedFolders(
  place: Place,
  description: Description,
  args: JsonObject,
): string[] {
  const { script, isSearch, reads } = description;
  if (script === undefined && !isSearch) return [];
  const folders = [place.cwd, place.judge.root];
  try {
    if (script !== undefined) return [...folders, ...surveyOf(place, description, args).folders];
    const named = reads?.(args).flatMap((path) => placesOf(place, path)) ?? [];
    return [...folders, ...named.map(({ hostPath }) => hostPath)];
  } catch {
    // The call may have made a withheld file, and what it printed is screened all the same.
    return folders;
  }
}

function previewOf(
  place: Place,
  { script, preview }: Description,
): ToolDefinition<z.ZodType<JsonObject>>['preview'] {
  if (script !== undefined) {
    const { path, hostPath } = place.judge.judge(place.cwd, '.');
    return path === '.' ? undefined : () => ({ text: `In ${path ?? hostPath}`, basis: hostPath });
  }
  if (preview === 'replacement') {
    return (args: JsonObject): ToolPreview => ({
      before: `${textAt(args, 'old_string')}\n`,
      after: `${textAt(args, 'new_string')}\n`,
      isPart: true,
      covers: ['old_string', 'new_string'],
      basis: 'the arguments alone',
    });
  }
  if (preview !== 'content') return undefined;
  return async (args: JsonObject, call: HandlerContext): Promise<ToolPreview> => {
    const { path } = place.judge.judge(place.cwd, textAt(args, 'file_path'));
    const diff = path && (await writeFile.handler.preview?.({ ...args, path }, call));
    return diff || 'This file is outside the workspace.';
  };
}

/** The tool for one call. Whether its output taints goes by `args`. */
export function toolFor(
  place: Place,
  name: string,
  description: Description,
  args: JsonObject,
): Tool {
  const { effect, risk, repeatable, untrusted, input = {}, script } = description;
  const { reads, writes, hosts } = description;
  return defineTool({
    ...{ name, description: '', effect, risk, repeatable },
    origin: 'hook',
    input: z.looseObject(input) as z.ZodType<JsonObject>,
    timeoutMs: REPORT_TIMEOUT_MS,
    untrusted: untrusted ?? (script === undefined || mayFetch(textAt(args, script))),
    footprint:
      (script ?? reads ?? writes ?? hosts) === undefined
        ? undefined
        : (given) => footprintOf(place, description, given),
    commands: script === undefined ? undefined : async (given) => analyse(textAt(given, script)),
    preview: previewOf(place, description),
    execute() {
      throw new Error(`${name} is run by its client.`);
    },
  });
}
