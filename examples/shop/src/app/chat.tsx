'use client';

import { useAgent } from '@tollgate/server/react';
import type { AgentMessage } from '@tollgate/server/react';
import { useRouter } from 'next/navigation';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { dollars } from '../shop/dollars.ts';

type Part = AgentMessage['parts'][number];

const NOTICES: Partial<Record<string, string>> = {
  sending: 'Sending…',
  unsent: 'That did not reach us. Please send it again.',
  running: 'Working on it…',
  waiting: 'This is waiting for our team. You can keep writing.',
  stopped: 'Stopped.',
  unstopped: 'We could not stop it. Please press Stop again.',
  failed: 'Something went wrong on our side. Please write again.',
};

const Refund = z.object({ order: z.string(), amount: z.number() });

/** A customer is sent a tool's call only once it has succeeded, so this is a refund that was paid. */
const paidIn = (part: Part): z.infer<typeof Refund> | undefined =>
  part.type === 'dynamic-tool' ? Refund.safeParse(part.input).data : undefined;

function Said({ part, role }: { readonly part: Part; readonly role: string }): ReactNode {
  if (part.type === 'text') return <p className={role}>{part.text}</p>;
  const paid = paidIn(part);
  return (
    paid && (
      <p className="paid">
        Refund paid: {dollars(paid.amount)} on order {paid.order}
      </p>
    )
  );
}

export function Chat(props: { readonly id: string; readonly isScripted: boolean }): ReactNode {
  const { messages, sendMessage, stop, status } = useAgent({
    api: '/support/v1/chat',
    id: props.id,
  });
  const isReplying = status === 'submitted' || status === 'streaming';
  const last = messages.at(-1);
  // Until the server has taken a message, there is nothing to stop.
  const unanswered = status === 'error' ? 'unsent' : 'sending';
  const standing = last?.role === 'user' ? unanswered : (last?.metadata?.status ?? '');

  const [isUnstopped, setUnstopped] = useState(false);
  const router = useRouter();
  const refunds = messages.flatMap(({ parts }) => parts.filter(paidIn)).length;
  useEffect(() => {
    if (refunds > 0) router.refresh();
  }, [refunds, router]);

  function send(form: FormData): void {
    const text = form.get('text');
    if (typeof text === 'string' && text.trim()) void sendMessage({ text });
  }

  function askToStop(): void {
    setUnstopped(false);
    stop().catch(() => setUnstopped(true));
  }

  const isOpen = ['running', 'waiting'].includes(standing);
  return (
    <section className="card chat">
      <h2>Support {props.isScripted && <small>scripted model</small>}</h2>
      <div className="scroll" role="log" aria-label="Chat" tabIndex={0}>
        <div className="messages">
          {messages.length === 0 && <p className="quiet">Ask us to refund one of your orders.</p>}
          {messages.flatMap(({ id, role, parts }) =>
            parts.map((part, index) => <Said key={`${id}-${index}`} part={part} role={role} />),
          )}
        </div>
      </div>
      <div className="standing">
        <p className="quiet" role="status">
          {NOTICES[isOpen && isUnstopped ? 'unstopped' : standing]}
        </p>
        {isOpen && (
          <button className="plain" onClick={askToStop}>
            Stop
          </button>
        )}
      </div>
      <form action={send}>
        <input name="text" aria-label="Message" autoComplete="off" maxLength={2000} required />
        <button disabled={isReplying}>Send</button>
      </form>
    </section>
  );
}
