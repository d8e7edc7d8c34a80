import type { MediaPart } from '@tollgate/ports';
import type { Settings } from './options.ts';
import type { AiSdkModel, Metadata } from './specification.ts';

/** The APIs known to take images in a tool's result. Others would send them as text, or fail. */
const IMAGE_RESULTS =
  /(^|\.)anthropic\.messages$|^google\.(generative-ai|vertex)|^(openai|azure)\.responses$/;

/** All that differs from one provider, or one version of the specification, to another. */
export interface Dialect {
  readonly takesImageResults: boolean;
  readonly marksCache: boolean;
  readonly providerOptions: Metadata;
  file(part: MediaPart): object;
  resultImage(part: MediaPart): object;
}

export function dialectOf(model: AiSdkModel, { promptCache, providerOptions }: Settings): Dialect {
  const { provider, modelId } = model;
  const isV3 = model.specificationVersion === 'v3';
  const file = ({ mimeType, data, name }: MediaPart): object => ({
    type: 'file',
    mediaType: mimeType,
    data: isV3 ? data : { type: 'data', data },
    filename: name?.toWellFormed(),
  });
  return {
    takesImageResults: IMAGE_RESULTS.test(provider),
    // The user's own cache control may have a lifetime that conflicts with ours.
    marksCache:
      promptCache &&
      /anthropic|claude/.test(`${provider} ${modelId}`) &&
      !providerOptions.anthropic?.cacheControl,
    providerOptions: withDefaults(provider, providerOptions),
    file,
    resultImage: (part) =>
      isV3 ? { type: 'image-data', mediaType: part.mimeType, data: part.data } : file(part),
  };
}

/**
 * The journal is the only record, so OpenAI stores nothing, and its provider then asks for encrypted
 * reasoning. Strict mode would refuse most output schemas, which the runtime checks itself.
 */
function withDefaults(provider: string, options: Metadata): Metadata {
  const isResponses = provider.endsWith('.responses');
  if (!isResponses && !/^(openai|azure)\./.test(provider)) return options;
  const defaults = { strictJsonSchema: false, ...(isResponses && { store: false }) };
  const openai = { ...defaults, ...options.openai };
  // Azure's Responses model reads the options under `openai` only if it has none of its own.
  return { ...options, openai, ...(options.azure && { azure: { ...defaults, ...options.azure } }) };
}
