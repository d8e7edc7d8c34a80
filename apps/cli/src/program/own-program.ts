/** The words that start this program. They are full paths, since an editor's PATH is not a terminal's. */
export const ownProgram = (): string[] => [
  process.execPath,
  ...process.execArgv,
  process.argv[1] ?? '',
];
