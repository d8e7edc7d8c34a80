// Checks a proof with no journal and no network.
import { ed25519Verifier } from '@tollgate/ports/internal';
import type { Verifier } from '@tollgate/ports/internal';
import { clip } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { Attributes, Json, Principal, Verification } from '@tollgate/types';
import {
  CallProof,
  GROWTH_FORMAT,
  GrowthProof,
  isJsonObject,
  parseOption,
  PROOF_FORMAT,
} from '@tollgate/types/internal';
import { z } from 'zod';
import { openCheckpoint, standsAlone } from '../chain/checkpoint.ts';
import type { SignedCheckpoint } from '../chain/checkpoint.ts';
import { commitmentOf, statementIn } from '../chain/leaf.ts';
import type { CallLeaf, Committed } from '../chain/leaf.ts';
import { provesGrowth } from '../chain/merkle.ts';
import { hashesIn, isIncluded } from '../chain/pins.ts';
import { PublicKeys } from './export.ts';

/** A call as its proof shows it. */
interface ProvenCall extends Omit<CallLeaf, Committed | 'v' | 'tool'> {
  readonly sessionId: string;
  readonly tool: string;
  /** As it last ran, or else as it was asked for. */
  readonly args?: Json;
  readonly idempotencyKey?: string;
  /** `preview` is the first 500 characters of its result, and `digest` the SHA-256 of the whole. */
  readonly result: { readonly code?: string; readonly preview?: string; readonly digest?: string };
  readonly attributes: Attributes;
  readonly caller?: string;
  readonly approvers: readonly Principal[];
  readonly editedBy?: Principal;
  readonly deniedBy?: Principal;
  readonly settledBy?: Principal;
}

/** A log's name and size, as a checkpoint has them. */
interface LogAt {
  readonly origin: string;
  readonly size: number;
}

/** Whether a proof holds and, only if so, what it shows. */
export interface ProofVerification extends Pick<Verification, 'ok' | 'problems'> {
  readonly checkpoint?: LogAt;
  readonly call?: ProvenCall;
  /** For a proof of growth: the checkpoint whose leaves are all still there. */
  readonly earlier?: LogAt;
}

type Shown = Omit<ProofVerification, 'ok' | 'problems'>;

const logAt = ({ origin, size }: SignedCheckpoint): LogAt => ({ origin, size });

function parsed<Value>(schema: z.ZodType<Value>, proof: unknown): Value {
  const { data, error } = schema.safeParse(proof);
  const [issue] = error?.issues ?? [];
  if (!issue) return data as Value;
  const place = z.core.toDotPath(issue.path) || 'the proof';
  throw new TollgateError('proof_invalid', clip(`At ${place}: ${issue.message}.`, 300));
}

function trusted(note: string, verifier: Verifier): SignedCheckpoint {
  const checkpoint = openCheckpoint(note, verifier);
  if (standsAlone(checkpoint)) return checkpoint;
  const message = `The checkpoint is signed by the key ${checkpoint.keyId}, which has been revoked. Ask for a new proof.`;
  throw new TollgateError('key_revoked', message);
}

/** The revoked key whose thief may have written the leaf at this place, if there is one. */
export function suspectKeyAt(index: number, { keys }: Verifier): string | undefined {
  return [...keys.values()].find(
    ({ revocation }) => revocation && index >= revocation.size && index < revocation.sizeThen,
  )?.keyId;
}

function showCall(proof: CallProof, verifier: Verifier): Shown {
  const checkpoint = trusted(proof.checkpoint, verifier);
  if (!isIncluded(checkpoint, proof)) {
    const message = `The leaf, its index or its path has been changed: they do not lead to the checkpoint's root hash.`;
    throw new TollgateError('path_mismatch', message);
  }
  const suspect = suspectKeyAt(proof.index, verifier);
  if (suspect !== undefined) {
    const message = `The leaf was logged after trust in the key ${suspect} had ended, and before it was revoked.`;
    throw new TollgateError('key_revoked', message);
  }
  const leaf = statementIn({ body: proof.leaf });
  if (!('callId' in leaf) || (leaf.v as number) !== 1)
    throw new TollgateError(
      'format_unsupported',
      'The leaf is not a call that this version knows.',
    );

  const opened = (name: Committed): unknown => {
    const opening = proof.openings[name];
    if (commitmentOf(opening) === leaf[name]) return JSON.parse(opening.text);
    const message = `openings.${name} has been changed: it is not what the leaf commits to.`;
    throw new TollgateError('opening_mismatch', message);
  };
  const { type, callId, tenant, decision, rules, policyDigest, approvals, outcome } = leaf;
  const call = {
    ...{ type, sessionId: opened('session'), callId, tenant, ...(opened('action') as object) },
    ...{ decision, rules, policyDigest, approvals, ...(opened('people') as object) },
    ...{ outcome, result: opened('result'), attributes: opened('attributes') },
    ...{ startedAt: leaf.startedAt, finishedAt: leaf.finishedAt, head: leaf.head },
  } as ProvenCall;
  return { checkpoint: logAt(checkpoint), call };
}

function showGrowth(proof: GrowthProof, verifier: Verifier): Shown {
  const later = trusted(proof.checkpoint, verifier);
  // A trusted checkpoint vouches for all that it begins with, whoever signed that.
  const earlier = openCheckpoint(proof.earlier, verifier);
  const path = hashesIn(proof.path);
  if (earlier.size === 0 ? path.length === 0 : provesGrowth(earlier, later, path))
    return { checkpoint: logAt(later), earlier: logAt(earlier) };
  const message = 'The path does not lead from the earlier checkpoint to the later one.';
  throw new TollgateError('path_mismatch', message);
}

function show(proof: unknown, verifier: Verifier): Shown {
  const format = isJsonObject(proof) ? proof.format : undefined;
  if (format === PROOF_FORMAT) return showCall(parsed(CallProof, proof), verifier);
  if (format === GROWTH_FORMAT) return showGrowth(parsed(GrowthProof, proof), verifier);
  if (typeof format !== 'string')
    throw new TollgateError('proof_invalid', 'This is not a whole proof: it names no format.');
  const message = `This is in the format ${JSON.stringify(clip(format, 100))}, not "${PROOF_FORMAT}".`;
  throw new TollgateError('format_unsupported', message);
}

const Trust = z.strictObject({ publicKeys: PublicKeys });

/** Verifies what `prove` or `proveGrowth` gave, trusting only these PEM public keys. */
export async function verifyProof(
  proof: unknown,
  trust: { readonly publicKeys: readonly string[] },
): Promise<ProofVerification> {
  const { publicKeys } = parseOption(Trust, { ...trust }, 'options_invalid', []);
  const verifier = ed25519Verifier(publicKeys);
  try {
    return { ok: true, problems: [], ...show(proof, verifier) };
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    return { ok: false, problems: [{ code: error.code, message: error.message }] };
  }
}
