import { askUser } from './ask-user.ts';
import { listFiles } from './files/list-files.ts';
import { readFile } from './files/read-file.ts';
import { writeFile } from './files/write-file.ts';

/** The built-in tools, by name. */
export const builtinTools = Object.freeze({
  read_file: readFile,
  write_file: writeFile,
  list_files: listFiles,
  ask_user: askUser,
});
