import { structuredPatch } from 'diff';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import { path } from '../api/client.ts';
import { useApi } from '../api/hooks.ts';
import type { CurrentFile, OpenRequest } from '../api/shapes.ts';
import { Exact } from '../parts/exact.tsx';
import { Arguments, isObject } from '../parts/facts.tsx';
import { useHasRole } from '../shell/viewer.ts';

const MAX_DIFF_EDITS = 2000;
const CONTEXT_LINES = 3;
const CLASS_BY_MARK: Partial<Record<string, string>> = {
  '+': 'added',
  '-': 'removed',
  ' ': 'kept',
};

interface Change {
  readonly before: string;
  readonly after: string;
  /** A part of a file has no line numbers, and is shown whole. */
  readonly isFragment?: boolean;
}

function diffLines({ before, after, isFragment }: Change): string[] {
  const context = isFragment ? before.length + after.length : CONTEXT_LINES;
  const patch = structuredPatch('', '', before, after, '', '', {
    context,
    maxEditLength: MAX_DIFF_EDITS,
  });
  if (patch) {
    return patch.hunks.flatMap(({ oldStart, lines }) =>
      isFragment || oldStart <= 1 ? lines : [`@from line ${oldStart}`, ...lines],
    );
  }
  const marked = (mark: string, text: string): string[] =>
    text ? text.split('\n').map((line) => mark + line) : [];
  return [...marked('-', before), ...marked('+', after)];
}

function Diff({
  caption,
  before,
  after,
  isFragment,
}: Change & { readonly caption: string }): ReactNode {
  const lines = useMemo(
    () => diffLines({ before, after, isFragment }),
    [before, after, isFragment],
  );
  return (
    <figure className="diff">
      <figcaption>
        {before === after && before !== '' ? 'This changes nothing' : caption}
      </figcaption>
      {lines.map((line, index) => {
        const kind = CLASS_BY_MARK[line.charAt(0)];
        return (
          <div key={index} className={kind ?? 'quiet'}>
            <span>{kind && line.charAt(0)}</span>
            <span>
              <Exact>{kind ? line.slice(1) : line.slice(1).trim()}</Exact>
            </span>
          </div>
        );
      })}
    </figure>
  );
}

function Replacement({
  id,
  content,
}: {
  readonly id: string;
  readonly content: string;
}): ReactNode {
  const mayRead = useHasRole('approve');
  const { data: file, error } = useApi<CurrentFile>(
    mayRead ? path`v1/requests/${id}/file` : undefined,
  );
  if (mayRead && !file && !error) {
    return (
      <p className="quiet" aria-busy>
        Reading the file that this would replace…
      </p>
    );
  }
  if (file?.state === 'present') {
    return <Diff caption="Changes to the file as it is now" before={file.text} after={content} />;
  }
  const unseen = `This replaces whatever is there, which is not shown. ${file?.state === 'not_shown' ? file.reason : ''}`;
  return (
    <Diff caption={file?.state === 'absent' ? 'A new file' : unseen} before="" after={content} />
  );
}

/** What a call would do: its arguments, with those that change a file as a diff. */
export function Proposal({
  request: { id, tool, args },
}: {
  readonly request: OpenRequest;
}): ReactNode {
  const { content, old_text: oldText, new_text: newText } = isObject(args) ? args : {};
  if (tool === 'write_file' && typeof content === 'string') {
    return (
      <>
        <Arguments args={args} except={['content']} />
        <Replacement id={id} content={content} />
      </>
    );
  }
  if (tool === 'edit_file' && typeof oldText === 'string' && typeof newText === 'string') {
    return (
      <>
        <Arguments args={args} except={['old_text', 'new_text']} />
        <Diff
          caption="Changes to a part of the file"
          before={`${oldText}\n`}
          after={`${newText}\n`}
          isFragment
        />
      </>
    );
  }
  return <Arguments args={args} />;
}
