import { askUser } from './ask-user.ts';
import { editFile } from './files/edit-file.ts';
import { listFiles } from './files/list-files.ts';
import { readFile } from './files/read-file.ts';
import { searchFiles } from './files/search-files.ts';
import { viewImage } from './files/view-image.ts';
import { writeFile } from './files/write-file.ts';
import { runCommand } from './shell/run-command.ts';
import { fetchUrl } from './web/fetch-url.ts';

/** The built-in tools, by name. */
export const builtinTools = Object.freeze({
  read_file: readFile,
  write_file: writeFile,
  edit_file: editFile,
  list_files: listFiles,
  search_files: searchFiles,
  run_command: runCommand,
  fetch_url: fetchUrl,
  view_image: viewImage,
  ask_user: askUser,
});
