import { MIMEType } from 'node:util';
import type { NetworkResponse } from '@tollgate/ports';
import { convert } from 'html-to-text';
import { unlessTooComplex } from '../too-complex.ts';

const UNSEEN = ['head', 'script', 'style', 'template', 'svg', 'img', 'nav', '[hidden]'];
const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];
const TOO_SLOW = 'That page is too intricate to turn into text. Try another source.';

function fromHtml(html: string, url: string): string {
  return convert(html, {
    wordwrap: false,
    formatters: {
      /** A model can follow only a whole URL. */
      link(element, walk, builder) {
        walk(element.children, builder);
        const { href = '#' } = element.attribs as { readonly href?: string };
        const target = href.startsWith('#') ? null : URL.parse(href, url);
        if (target?.protocol.startsWith('http')) builder.addInline(` [${target.href}]`);
      },
    },
    selectors: [
      { selector: 'a', format: 'link' },
      { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false } },
      ...HEADINGS.map((selector) => ({ selector, options: { uppercase: false } })),
      ...UNSEEN.map((selector) => ({ selector, format: 'skip' })),
    ],
  });
}

/** A response as text to read, unless it is binary, or its type or character set is unknown. */
export function readableText({ url, headers, bytes }: NetworkResponse): string | undefined {
  let type: MIMEType;
  let text: string;
  try {
    type = new MIMEType(headers['content-type'] ?? 'text/plain');
    text = new TextDecoder(type.params.get('charset') ?? 'utf-8').decode(bytes);
  } catch {
    return undefined;
  }
  if (text.includes('\0') || type.essence === 'application/pdf') return undefined;
  const isHtml = ['text/html', 'application/xhtml+xml'].includes(type.essence);
  return isHtml ? unlessTooComplex(TOO_SLOW, () => fromHtml(text, url)) : text;
}
