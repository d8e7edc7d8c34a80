export const IMAGE_MIME_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'] as const;

/** The types of image that a tool may return. */
export type ImageMimeType = (typeof IMAGE_MIME_TYPES)[number];

/** What validation learns. The sides are in pixels as stored, before any EXIF rotation. */
export interface ImageFacts {
  readonly width: number;
  readonly height: number;
  readonly mimeType: ImageMimeType;
}

const LONGEST_SIGNATURE_BYTES = 12;

/** The type that the first bytes announce, if it is a supported one. It proves nothing more. */
export function sniffImageType(bytes: Uint8Array): ImageMimeType | undefined {
  if (!(bytes instanceof Uint8Array)) return undefined;
  const start = String.fromCharCode(...bytes.subarray(0, LONGEST_SIGNATURE_BYTES));
  if (start.startsWith('\x89PNG\r\n\x1a\n')) return 'image/png';
  if (start.startsWith('\xff\xd8\xff')) return 'image/jpeg';
  if (start.startsWith('RIFF') && start.startsWith('WEBP', 8)) return 'image/webp';
  if (start.startsWith('GIF87a') || start.startsWith('GIF89a')) return 'image/gif';
  return undefined;
}
