import { truncateSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { picture } from './picture.ts';
import { project, serve } from './project.ts';

const png = await picture().png().toBuffer();

describe('run --attach', () => {
  it('sends images, a PDF and text, and stores no image in the journal', async () => {
    const files = {
      'a.png': png,
      'b.JPG': await picture().jpeg().toBuffer(),
      'c.pdf': '%PDF-1.4\n',
      'notes.txt': '\ufeffBuy\r\nmilk',
    };
    const work = project(files);
    const model = await serve(['Seen.']);
    const flags = Object.keys(files).flatMap((name) => ['--attach', name]);
    expect((await work.run('run', 'Look', '--session', 's', ...flags, ...model.flags)).code).toBe(
      0,
    );
    const [{ text, media }] = model.requests[0].messages;
    expect(media.map(({ mimeType }) => mimeType)).toEqual([
      'image/png',
      'image/jpeg',
      'application/pdf',
    ]);
    expect(text).toContain('milk');
    expect((await work.run('export', 's')).stdout).not.toContain(png.toString('base64'));
  });

  it.each([
    ['cut.png', png.subarray(0, 40), /^cut.png: /],
    ['drawing.png', '<svg xmlns="http://www.w3.org/2000/svg"/>', /^drawing.png: /],
    ['program', Buffer.from([0, 255, 1]), /^program: It is not an image, a PDF or UTF-8 text/],
    ['missing.png', undefined, /^missing.png cannot be read \(ENOENT\)/],
    ['.', undefined, /^\. cannot be read \(EISDIR\)/],
  ])('refuses %s before anything is recorded', async (name, content, message) => {
    const work = project(content ? { [name]: content } : {});
    const model = await serve([]);
    const { code, stderr } = await work.run('run', 'Look', '--attach', name, ...model.flags);
    expect(stderr).toMatch(message);
    expect(code).toBe(2);
    expect((await work.run('sessions', '--json')).json()).toEqual([]);
  });

  it('stops reading at 50 MiB', async () => {
    const work = project({ huge: '' });
    truncateSync(work.path('huge'), 2 ** 33);
    const { code, stderr } = await work.run('run', 'Look', '--attach', 'huge');
    expect([code, stderr]).toEqual([2, 'huge brings the attachments past 50 MiB; attach less.\n']);
  });
});
