import type { Usage } from '@tollgate/types';

/** A gateway takes only numbers as usage, so an estimate is marked with 1. */
export function countsOf(usage: Usage | undefined): Record<string, number | undefined> | undefined {
  return usage && { ...usage, estimated: usage.estimated && 1 };
}
