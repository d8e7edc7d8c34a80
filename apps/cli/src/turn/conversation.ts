import { randomBytes } from 'node:crypto';
import { openSessionHost } from '@tollgate/host/internal';
import type { SessionHost } from '@tollgate/host/internal';
import type { RunRequest, RunResult, RuntimeEvent, WaitingRequest } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { Attributes, Credential } from '@tollgate/types';
import { parseAttributes } from '../attributes.ts';
import { hostOptions, personOf } from '../context.ts';
import type { Context } from '../context.ts';
import { Keyboard } from '../terminal/keyboard.ts';
import type { Entry } from '../terminal/keyboard.ts';
import { dim, red } from '../terminal/line.ts';
import { Screen } from '../terminal/screen.ts';
import { messageLines } from '../views/transcript.ts';
import { callerToken } from './caller-token.ts';
import { Controls } from './controls.ts';
import { Progress } from './progress.ts';
import { Prompt } from './prompts.ts';
import type { Reply } from './prompts.ts';

/** What opens a turn. With no text, the open turn is resumed. */
export type Message = Pick<RunRequest, 'text' | 'attachments'>;

interface Opening {
  readonly sessionId?: string;
  readonly resume?: boolean;
  /** Whether what the user types during a run steers it. */
  readonly isChat?: boolean;
  /** Whether only direct calls are made or resumed, which needs no model. */
  readonly onlyCalls?: boolean;
  /** Whether standard input has been read to its end, so that nobody can be asked there. */
  readonly hasReadInput?: boolean;
  readonly credential?: Credential;
  readonly attributes?: Attributes;
}

/** Short enough to type: 64 random bits. */
export const newSessionId = (): string => randomBytes(8).toString('hex');

/** Whether the last run is waiting, or never ended. */
export function hasOpenTurn(events: readonly RuntimeEvent[]): boolean {
  const last = events.findLast(({ type }) => type === 'run_started' || type === 'run_ended');
  return last?.type === 'run_ended' ? last.ending.status === 'waiting' : last !== undefined;
}

export const canPrompt = ({ io, output, flags }: Context): boolean =>
  !flags.json && output.isTerminal(io.stdin) && output.isTerminal(io.stderr);

/** Whether this person's answer, given at a terminal, could count. */
function canAnswer(
  { approvers = [], needs = [{ approvers: 1 }] }: WaitingRequest,
  by: string,
): boolean {
  return !approvers.some(({ id }) => id === by) && needs.some(({ role }) => role === undefined);
}

/** One session at this terminal, or in this pipe. */
export class Conversation {
  readonly host: SessionHost;
  readonly sessionId: string;
  readonly screen: Screen;
  readonly keyboard: Keyboard | undefined;
  readonly progress: Progress;
  /** The session's events from before this command. */
  readonly earlier: readonly RuntimeEvent[];
  /** These two go with each request. */
  readonly authority: RunRequest['authority'];
  readonly attributes: Attributes | undefined;
  readonly #context: Context;
  readonly #isChat: boolean;
  readonly #hasModel: boolean;
  #isRemembered = false;

  constructor(
    context: Context,
    host: SessionHost,
    opening: Opening,
    earlier: readonly RuntimeEvent[],
  ) {
    const { io, output, flags } = context;
    this.#context = context;
    this.#isChat = opening.isChat ?? false;
    this.#hasModel = !opening.onlyCalls;
    this.authority = { caller: personOf(context), credential: opening.credential };
    this.attributes = opening.attributes;
    this.host = host;
    this.earlier = earlier;
    this.sessionId = opening.sessionId ?? newSessionId();
    this.screen = new Screen(output, io.stderr);
    const hasKeyboard = canPrompt(context) && !opening.hasReadInput;
    this.keyboard = hasKeyboard ? new Keyboard(io.stdin, this.screen) : undefined;
    const streamsText = !flags.json && output.isTerminal(io.stdout) && output.isTerminal(io.stderr);
    this.progress = new Progress(this.screen, streamsText, this.sessionId);
  }

  /** Runs a message, or resumes, until the turn ends or needs someone who is not here. */
  async turn(message: Message): Promise<RunResult> {
    const { runtime } = this.host;
    const { sessionId, screen } = this;
    const by = personOf(this.#context);
    const controls = new Controls(runtime, { sessionId, by }, (problem) =>
      screen.note([[red(problem)]]),
    );
    const cancel = (): void => controls.cancel();
    this.#context.io.on('SIGINT', cancel);
    try {
      let result = await this.#follow(controls, message);
      while (await this.#mayGoOn(controls, result)) result = await this.#follow(controls);
      const { isCancelled, undelivered, invocationId } = controls;
      if (undelivered.length > 0) {
        const when = isCancelled ? 'with your next message' : 'on the next run';
        screen.note([[dim(`What you typed is stored, and the model gets it ${when}.`)]]);
      }
      if (result.status !== 'waiting') return result;
      // With no run in progress, a cancel ends the turn by itself, and this only fetches that.
      if (isCancelled) return await runtime.run({ sessionId, invocationId });
      return { ...result, waiting: await runtime.waiting(sessionId) };
    } finally {
      this.#context.io.off('SIGINT', cancel);
    }
  }

  async #mayGoOn(controls: Controls, { status }: RunResult): Promise<boolean> {
    if (controls.isCancelled || status === 'failed') return false;
    // A message that missed the run opens the next turn.
    if (status === 'completed') return controls.undelivered.length > 0;
    const reply = await this.askAll(() => this.host.runtime.waiting(this.sessionId));
    if (reply.kind === 'message') controls.steer(reply.text);
    if (reply.kind === 'cancel') controls.cancel();
    await controls.flush();
    return reply.kind === 'answered' || reply.kind === 'message';
  }

  /** Puts each open request to the person at the terminal, if there is one and they can answer it. */
  async askAll(list: () => Promise<readonly WaitingRequest[]>): Promise<Reply> {
    const { host, keyboard, screen } = this;
    if (!keyboard) return { kind: 'later' };
    const context = this.#context;
    const options = {
      runtime: host.runtime,
      screen,
      keyboard,
      by: personOf(context),
      takesMessages: this.#isChat,
      hasModel: this.#hasModel,
    };
    const asked = new Set<string>();
    for (;;) {
      // Read afresh each time: someone else may answer, and a correction voids approvals.
      const open = await list();
      const next = open.find((one) => !asked.has(one.id) && canAnswer(one, personOf(context)));
      if (!next) return { kind: open.length === 0 || asked.size > 0 ? 'answered' : 'later' };
      asked.add(next.id);
      const reply = await new Prompt(options, next).ask();
      if (reply.kind !== 'answered') return reply;
    }
  }

  async #follow(controls: Controls, message?: Message): Promise<RunResult> {
    const { host, sessionId, progress, keyboard, authority, attributes } = this;
    const abortSignal = controls.signal;
    const stream = host.runtime.stream({
      ...message,
      sessionId,
      source: 'cli',
      conversationId: this.#context.flags.conversation,
      authority,
      attributes,
      abortSignal,
    });
    const stopListening = keyboard?.listen(this.#isChat ? '> ' : undefined, (entry) =>
      this.#heed(controls, entry),
    );
    progress.start();
    let isCaughtUp = false;
    try {
      for await (const item of stream) {
        if (item.type === 'run_started' && !this.#isRemembered) {
          host.remember(sessionId);
          this.#isRemembered = true;
        }
        controls.observe(item);
        if (!isCaughtUp && 'id' in item) {
          // Answers, cancels and other processes add events between one run and the next.
          progress.catchUp(await host.runtime.events(sessionId), item);
          isCaughtUp = true;
        }
        progress.take(item);
      }
      return await stream.result;
    } catch (error) {
      controls.abort();
      throw error;
    } finally {
      stopListening?.();
      progress.stop();
      await controls.flush();
    }
  }

  #heed(controls: Controls, entry: Entry): void {
    if (entry.kind === 'interrupt') {
      this.keyboard?.discardDraft();
      this.progress.cancelling();
      controls.cancel();
    } else if (entry.kind === 'line' && this.#isChat && entry.text.trim() !== '') {
      this.screen.note(messageLines(entry.text));
      controls.steer(entry.text);
    }
  }
}

/** Opens a session for `use`, and leaves the terminal and the journal in order afterwards. */
export async function converse<Result>(
  context: Context,
  opening: Opening,
  use: (conversation: Conversation) => Promise<Result>,
): Promise<Result> {
  const { sessionId, resume, onlyCalls } = opening;
  const attributes = parseAttributes(context.flags.attribute);
  const options = hostOptions(context);
  const credential = await callerToken(context);
  const host = await openSessionHost(
    options,
    sessionId === undefined ? undefined : { sessionId, resume, onlyCalls },
  );
  let conversation: Conversation | undefined;
  try {
    const earlier =
      sessionId === undefined ? [] : await host.runtime.events(sessionId).catch(asNew);
    conversation = new Conversation(context, host, { ...opening, credential, attributes }, earlier);
    if (earlier.length > 0 && options.workspace === undefined && host.workspace !== options.cwd)
      context.output.note([[dim(`This session works in ${host.workspace}`)]]);
    return await use(conversation);
  } finally {
    conversation?.keyboard?.close();
    conversation?.screen.close();
    await host.runtime.close();
  }
}

function asNew(error: unknown): [] {
  if (error instanceof TollgateError && error.code === 'session_not_found') return [];
  throw error;
}
