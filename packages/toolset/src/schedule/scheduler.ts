import type { Footprint } from '@tollgate/types';
import pLimit from 'p-limit';
import type { LimitFunction } from 'p-limit';
import { EVERYTHING, segmentsOf } from './resource.ts';

/** One call of a step. */
export interface Job {
  readonly footprint: Footprint;
  /** Runs alone, whatever its footprint. */
  readonly serial: boolean;
  /** Resolves to false if the job is parked, which also holds back the jobs that must follow it. */
  run(): Promise<boolean>;
}

/** Resolves, once every job of a set has settled, to whether they all finished. */
type Finished = Promise<boolean> | undefined;

type Access = keyof Footprint;

/** A node in the tree of resources, with the jobs so far that touch it, or something under it. */
interface Node {
  readonly children: Map<string, Node>;
  readonly here: Partial<Record<Access, Finished>>;
  readonly under: Partial<Record<Access, Finished>>;
}

const newNode = (): Node => ({ children: new Map(), here: {}, under: {} });

function both(first: Finished, second: Finished): Finished {
  if (!first || !second) return first ?? second;
  return first.then((finished) => finished && second);
}

/** One access by a job: the resource's node, and all the nodes above it. */
interface Touch {
  readonly access: Access;
  readonly above: readonly Node[];
  readonly node: Node;
}

function touch(root: Node, access: Access, segments: readonly string[]): Touch {
  const above: Node[] = [];
  let node = root;
  for (const segment of segments) {
    above.push(node);
    const child = node.children.get(segment) ?? newNode();
    node.children.set(segment, child);
    node = child;
  }
  return { access, above, node };
}

function touchesOf(root: Node, { footprint, serial }: Job): Touch[] {
  if (serial || footprint.writes.includes(EVERYTHING)) return [touch(root, 'writes', [])];
  return [
    // No resource has an empty segment. Reading one keeps even an empty footprint off a serial job.
    touch(root, 'reads', ['']),
    ...footprint.reads.map((resource) => touch(root, 'reads', segmentsOf(resource))),
    ...footprint.writes.map((resource) => touch(root, 'writes', segmentsOf(resource))),
  ];
}

function conflictsOf({ access, above, node }: Touch): Finished {
  const sets = [node.here, node.under, ...above.map((ancestor) => ancestor.here)];
  const conflicts = sets.map((set) =>
    access === 'writes' ? both(set.writes, set.reads) : set.writes,
  );
  return conflicts.reduce(both);
}

/**
 * Runs jobs so that the result is that of running them one by one, in the order in which they are
 * added. Each starts as soon as the earlier ones that it conflicts with have finished. Sets of earlier
 * jobs are shared promises, so the cost is linear in the total length of the footprints.
 */
export class Schedule {
  readonly #root = newNode();
  readonly #limit: LimitFunction;

  constructor(maxParallel: number) {
    this.#limit = pLimit(maxParallel);
  }

  /** Resolves to whether the job has run and finished. The job must not throw. */
  add(job: Job): Promise<boolean> {
    const touches = touchesOf(this.#root, job);
    const earlier = touches.map(conflictsOf).reduce(both) ?? Promise.resolve(true);
    const finished = earlier.then((ready) => ready && this.#limit(() => job.run()));
    for (const { access, above, node } of touches) {
      node.here[access] = both(node.here[access], finished);
      for (const ancestor of above) ancestor.under[access] = both(ancestor.under[access], finished);
    }
    return finished;
  }
}

/**
 * Runs jobs so that the result is that of running them one by one, in order. If one throws, no further
 * job starts, and the error is raised once the running ones settle.
 */
export async function runSchedule(jobs: readonly Job[], maxParallel: number): Promise<void> {
  if (jobs.length === 1) {
    await jobs[0]?.run();
    return;
  }
  const schedule = new Schedule(maxParallel);
  const errors: unknown[] = [];

  async function attempt(job: Job): Promise<boolean> {
    try {
      return errors.length === 0 && (await job.run());
    } catch (error) {
      errors.push(error);
      return false;
    }
  }

  await Promise.all(jobs.map((job) => schedule.add({ ...job, run: () => attempt(job) })));
  if (errors.length > 0) throw errors[0];
}
