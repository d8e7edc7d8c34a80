import { TollgateError } from '@tollgate/types';

/** The file breaks a rule of the format. */
export function damaged(problem: string, options?: ErrorOptions): TollgateError {
  return new TollgateError(
    'tool_image_png_invalid',
    `The PNG is damaged: ${problem}. Create or fetch the image again, or use another.`,
    options,
  );
}

/** The file may be whole, but needs something that the standard does not define. */
export function unsupported(feature: string): TollgateError {
  return new TollgateError(
    'tool_image_png_format_unsupported',
    `The PNG uses ${feature}. Save it again as a standard PNG or as a JPEG.`,
  );
}
