import sharp from 'sharp';

export const picture = () =>
  sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } });
