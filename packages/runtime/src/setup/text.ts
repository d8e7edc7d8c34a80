import { z } from 'zod';

const MAX_TEXT_CHARACTERS = 4 * 1024 * 1024;

export const Text = z
  .string()
  .max(MAX_TEXT_CHARACTERS)
  .transform((text) => text.toWellFormed());

export const UserText = Text.refine((text) => text.trim() !== '', 'must not be blank');

export const Name = z
  .string()
  .trim()
  .regex(/^[^\p{C}]{1,200}$/u, 'must be 1 to 200 visible characters');
