import type { MediaReference } from '../api/shapes.ts';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../api/client.ts';
import { Badge } from '../parts/badge.tsx';
import { Exact } from '../parts/exact.tsx';
import { Arguments, isObject } from '../parts/facts.tsx';
import { Media } from './media.tsx';
import type { Call, Entry, Said } from './story.ts';

const MAX_GIST_CHARACTERS = 120;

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
    <div className={`speech ${kind}`}>
      <span className="speaker">{kind === 'steering' ? `${speaker} steered` : speaker}</span>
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

function CallRow(call: Call): ReactNode {
  const { tool, args, state, result, answers, childSessionId } = call;
  return (
    <details className="call">
      <summary>
        <span className="tool">{tool}</span>
        <span className="gist">
          <Exact>{gistOf(call)}</Exact>
        </span>
        <span className="answers quiet">{answers.join(', ')}</span>
        <Badge>{state}</Badge>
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

function bodyOf(entry: Entry): ReactNode {
  switch (entry.kind) {
    case 'call':
      return <CallRow {...entry} />;
    case 'remark':
      return <p className="remark quiet">{entry.text}</p>;
    case 'failure':
      return <p className="notice bad">{entry.text}</p>;
    default:
      return <Speech {...entry} />;
  }
}

const mediaOf = (entry: Entry): readonly MediaReference[] =>
  ('media' in entry && entry.media) || [];

interface Props {
  readonly sessionId: string;
  readonly story: readonly Entry[];
  readonly draft: string;
}

/** What was said and done. All of it is plain text, whatever a model or a tool put in it. */
export function Transcript({ sessionId, story, draft }: Props): ReactNode {
  return (
    <ol className="transcript" aria-label="Transcript">
      {story.map((entry) => (
        <li key={entry.id}>
          {bodyOf(entry)}
          {mediaOf(entry).map((reference) => (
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
