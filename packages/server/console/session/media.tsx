import type { MediaReference } from '@tollgate/types/internal';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { addressOf, request } from '../api/client.ts';

interface Props {
  readonly sessionId: string;
  readonly reference: MediaReference;
}

/** An image, fetched with the token. Once its bytes are gone, what the journal says of it is left. */
export function Media({ sessionId, reference }: Props): ReactNode {
  const { id, mimeType, width, height, size } = reference;
  const [source, setSource] = useState<string | null>();
  const isImage = width !== undefined;

  useEffect(() => {
    if (!isImage) return;
    const params = { id: sessionId, mediaId: id };
    const address = request(addressOf('GET /v1/sessions/:id/media/:mediaId', { params }))
      .then(async (response) => URL.createObjectURL(await response.blob()))
      .catch(() => null);
    void address.then(setSource);
    return () => void address.then((made) => made && URL.revokeObjectURL(made));
  }, [sessionId, id, isImage]);

  const name = ('name' in reference && reference.name) || mimeType;
  const measure = isImage ? `${width} × ${height ?? '?'}` : `${size.toLocaleString()} bytes`;
  return (
    <figure className="media">
      {source && (
        <img src={source} width={width} height={height} alt="An image that the model was shown" />
      )}
      <figcaption className="quiet">
        {name}, {measure}
        {source === null && ". Without keepImages, a tool's images go when their execution ends."}
      </figcaption>
    </figure>
  );
}
