import sharp from 'sharp';
import { noise } from './images.ts';

export const FORMATS = ['jpeg', 'webp', 'gif'] as const;

export const noisy = (width, height, channels: 3 | 4 = 3) =>
  sharp(noise(width * height * channels), { raw: { width, height, channels } });

export const plain = (width, height, background = 'red') =>
  sharp({ create: { width, height, channels: 4, background } });

export const animation = (format, width, height, frames) =>
  sharp(noise(width * height * frames * 3), {
    raw: { width, height: height * frames, channels: 3, pageHeight: height },
  })
    .toFormat(format)
    .toBuffer();
