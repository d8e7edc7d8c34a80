import { useEffect, useRef, useState } from 'react';
import type { KeyboardEvent, MouseEvent, RefCallback, SyntheticEvent } from 'react';

const LOOK_INTERVAL_MS = 100;
/** Together longer than a double click. They are counted, so a frozen page gains no time. */
const QUIET_LOOKS = 7;
/** What changes by the reader's own hand, or with the time of day. */
const HARMLESS = 'form, time';

/** Watches whether an element has stood still and in view, for long enough to be seen. */
class Watch {
  readonly #element: HTMLElement;
  readonly #onChange: (isSteady: boolean) => void;
  readonly #mutations = new MutationObserver((records) => this.#heed(records));
  readonly #stopping = new AbortController();
  readonly #timer = setInterval(() => this.#look(1), LOOK_INTERVAL_MS);
  #quietLooks = 0;
  #last = { place: '', scrollY: 0, pageHeight: 0 };

  constructor(element: HTMLElement, onChange: (isSteady: boolean) => void) {
    this.#element = element;
    this.#onChange = onChange;
    this.#mutations.observe(element, { subtree: true, childList: true, characterData: true });
    const { signal } = this.#stopping;
    document.addEventListener('visibilitychange', () => this.#count(0), { signal });
    addEventListener('focus', () => this.#count(0), { signal });
    this.#look(0);
  }

  /** Looks once more, since it may have moved after the last look. */
  isSteady(): boolean {
    this.#look(0);
    return this.#quietLooks >= QUIET_LOOKS;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#mutations.disconnect();
    this.#stopping.abort();
  }

  #heed(records: readonly MutationRecord[]): void {
    const isHarmless = ({ target }: MutationRecord): boolean =>
      Boolean((target instanceof Element ? target : target.parentElement)?.closest(HARMLESS));
    if (!records.every(isHarmless)) this.#count(0);
  }

  #look(gain: number): void {
    const { top, bottom, left, width } = this.#element.getBoundingClientRect();
    const last = this.#last;
    const place = [top + scrollY, left + scrollX, width].map(Math.round).join();
    const pageHeight = document.documentElement.scrollHeight;
    this.#last = { place, scrollY, pageHeight };
    // The reader's own scrolling moves nothing, but a page that gets shorter scrolls by itself.
    const hasMoved =
      place !== last.place || (pageHeight < last.pageHeight && scrollY < last.scrollY);
    const isInView = !document.hidden && bottom > 0 && top < innerHeight;
    this.#count(hasMoved || !isInView ? 0 : this.#quietLooks + gain);
  }

  #count(quietLooks: number): void {
    this.#quietLooks = quietLooks;
    this.#onChange(quietLooks >= QUIET_LOOKS);
  }
}

interface Steadiness {
  readonly isSteady: boolean;
  /** The props of the element that is to be seen before its buttons work. */
  readonly guard: {
    readonly ref: RefCallback<HTMLElement>;
    readonly onClickCapture: (event: MouseEvent) => void;
    readonly onKeyDownCapture: (event: KeyboardEvent) => void;
  };
}

function swallow(event: SyntheticEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

/** Keeps a click or an Enter that was meant for something else from acting on an element. */
export function useSteady(): Steadiness {
  const [element, ref] = useState<HTMLElement | null>(null);
  const [isSteady, setSteady] = useState(false);
  const watch = useRef<Watch>(undefined);
  useEffect(() => {
    if (!element) return;
    const started = (watch.current = new Watch(element, setSteady));
    return () => started.stop();
  }, [element]);

  function onClickCapture(event: MouseEvent): void {
    if (!(event.target as Element).closest('button')) return;
    // `detail` counts the clicks of a double click, however slow the system allows one to be.
    if (event.detail > 1 || !watch.current?.isSteady()) swallow(event);
  }

  function onKeyDownCapture(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || (event.target as Element).closest('a')) return;
    if (event.repeat || !watch.current?.isSteady()) swallow(event);
  }

  return { isSteady, guard: { ref, onClickCapture, onKeyDownCapture } };
}
