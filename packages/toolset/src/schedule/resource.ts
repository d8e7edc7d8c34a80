import type { Footprint } from '@tollgate/types';

/** The resource that covers all others. */
export const EVERYTHING = '*';

/** The kinds of resource that capabilities have scopes for. */
export type Scheme = 'file' | 'host' | 'command';

/** The name within a scheme, if the resource is of that scheme. */
export function nameIn(scheme: Scheme, resource: string): string | undefined {
  return resource.startsWith(`${scheme}:`) ? resource.slice(scheme.length + 1) : undefined;
}

/** The names of all the resources of one scheme. */
export function namesIn(scheme: Scheme, resources: readonly string[]): string[] {
  return resources.flatMap((resource) => nameIn(scheme, resource) ?? []);
}

/** A host's one spelling: `Example.com.` is `example.com`. */
export function normalHost(name: string): string {
  return name.toLowerCase().replace(/\.$/, '');
}

/** A resource as a path from the root of all resources. It covers whatever its path begins. */
export function segmentsOf(resource: string): string[] {
  if (resource === EVERYTHING) return [];
  const path = nameIn('file', resource);
  const segments = (path ?? resource).split('/').filter((part) => part !== '' && part !== '.');
  return path === undefined ? segments : ['file:', ...segments];
}

/** Whether `inner` is `outer` or lies under it. */
function covers(outer: string, inner: string): boolean {
  if (outer === inner) return true;
  const innerSegments = segmentsOf(inner);
  return segmentsOf(outer).every((segment, index) => segment === innerSegments[index]);
}

/** Whether two lists have any resource, or part of one, in common. */
export function overlap(left: readonly string[], right: readonly string[]): boolean {
  return left.some((one) => right.some((other) => covers(one, other) || covers(other, one)));
}

/** The first access in `actual` that `declared` does not cover. What may be written may be read. */
export function accessOutside(declared: Footprint, actual: Footprint): string | undefined {
  if (actual === declared) return undefined;
  const outside = (allowed: readonly string[], used: readonly string[]): string | undefined =>
    used.find(
      (resource) =>
        resource.split('/').includes('..') || !allowed.some((outer) => covers(outer, resource)),
    );
  const written = outside(declared.writes, actual.writes);
  if (written !== undefined) return `wrote ${written}`;
  const read = outside([...declared.reads, ...declared.writes], actual.reads);
  return read === undefined ? undefined : `read ${read}`;
}
