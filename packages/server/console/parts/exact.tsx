import type { ReactNode } from 'react';

/** Controls, direction marks and all else that is not drawn, apart from tabs and line feeds. */
const UNSEEN = /((?![\t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;

function nameOf(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return character === '\r' ? 'CR' : `U+${digits.padStart(4, '0')}`;
}

/** Text that someone decides on. Whatever could hide or reorder a part of it is spelt out. */
export function Exact({ children }: { readonly children: string }): ReactNode {
  return children.split(UNSEEN).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <mark key={index} className="unseen">
        {nameOf(piece)}
      </mark>
    ),
  );
}

/** JSON for a text box, which cannot mark such characters, so they are escaped instead. */
export function editableJson(value: unknown): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = JSON.stringify(value, undefined, 2);
  return text.replace(new RegExp(UNSEEN, 'gu'), (character) => character.replace(/[^]/g, escape));
}
