import type { CallAccount, MediaReference } from '@tollgate/types/internal';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Feed } from '../api/feed.ts';
import { Badge } from '../parts/badge.tsx';
import { Exact } from '../parts/exact.tsx';
import { Arguments, isObject } from '../parts/facts.tsx';
import { path } from '../shell/page.ts';
import { Media } from './media.tsx';
import type { Call, Entry, Said } from './story.ts';
import { callStateText, outcomeText, remarksText } from './wording.ts';

const MAX_GIST_CHARACTERS = 120;
const MANNERS: Partial<Record<Said['kind'], string>> = {
  steering: ' steered',
  aside: ', as an aside',
};

/** The argument that best tells a call from its neighbours. */
export function gistOf({ args }: Pick<Call, 'args'>): string {
  const [first = ''] = isObject(args)
    ? [args.path, args.command, ...Object.values(args)].filter(Boolean)
    : [];
  return (typeof first === 'string' ? first : JSON.stringify(first)).slice(0, MAX_GIST_CHARACTERS);
}

function Speech({ kind, by, text, reasoning, quotes = [] }: Said): ReactNode {
  const speaker = kind === 'assistant' ? 'Agent' : (by ?? 'User');
  return (
    <div className={`speech ${kind === 'aside' ? 'user' : kind}`}>
      <span className="speaker">{speaker + (MANNERS[kind] ?? '')}</span>
      {reasoning && (
        <details className="quiet">
          <summary>Reasoning</summary>
          <p className="prose">{reasoning}</p>
        </details>
      )}
      {text && <p className="prose">{text}</p>}
      {quotes.map(({ label = 'Quote', text: quoted }, index) => (
        <details key={index} className="quiet">
          <summary>{label}</summary>
          <p className="prose">{quoted}</p>
        </details>
      ))}
    </div>
  );
}

function CallRow({
  call,
  account,
}: {
  readonly call: Call;
  readonly account?: CallAccount;
}): ReactNode {
  const { tool, args } = account ?? call;
  const { outcome, childSessionId, governance } = account ?? {};
  const result = outcome && outcomeText(outcome);
  const source = call.isDirect && `called by ${governance?.caller ?? 'the application'}`;
  const remarks = [source, account && remarksText(account)].filter(Boolean);
  return (
    <details className="call">
      <summary>
        <span className="tool">{tool}</span>
        <span className="gist">
          <Exact>{gistOf({ args })}</Exact>
        </span>
        <span className="answers quiet">{remarks.join(', ')}</span>
        <Badge>{callStateText(account)}</Badge>
      </summary>
      <div className="stack">
        <Arguments args={args} />
        {result && <pre>{result}</pre>}
        {childSessionId && (
          <Link href={path`/sessions/${childSessionId}`}>Open the subagent’s session</Link>
        )}
      </div>
    </details>
  );
}

function bodyOf(entry: Entry, calls: Feed['calls']): ReactNode {
  switch (entry.kind) {
    case 'call':
      return <CallRow call={entry} account={calls.get(entry.id)} />;
    case 'remark':
      return (
        <p className="remark quiet">
          <Exact>{entry.text}</Exact>
        </p>
      );
    case 'failure':
      return <p className="notice bad">{entry.text}</p>;
    default:
      return <Speech {...entry} />;
  }
}

function mediaOf(entry: Entry, calls: Feed['calls']): readonly MediaReference[] {
  if (entry.kind === 'call') return calls.get(entry.id)?.images ?? [];
  return ('media' in entry && entry.media) || [];
}

interface Props {
  readonly sessionId: string;
  readonly story: readonly Entry[];
  readonly calls: Feed['calls'];
  readonly draft: string;
}

/** What was said and done. All of it is plain text, whatever a model or a tool put in it. */
export function Transcript({ sessionId, story, calls, draft }: Props): ReactNode {
  return (
    <ol className="transcript" aria-label="Transcript">
      {story.map((entry) => (
        <li key={entry.id}>
          {bodyOf(entry, calls)}
          {mediaOf(entry, calls).map((reference) => (
            <Media key={reference.id} sessionId={sessionId} reference={reference} />
          ))}
        </li>
      ))}
      {draft && (
        <li aria-busy>
          <Speech kind="assistant" id="draft" text={draft} />
        </li>
      )}
    </ol>
  );
}
