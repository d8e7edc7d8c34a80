/** Variables that change which program a name runs, or whose values the shell itself evaluates. */
const STEERING =
  /^(PATH|ENV|IFS|EXECIGNORE|SHELLOPTS|POSIXLY_CORRECT|PS\d|PROMPT_COMMAND|BASH.*|LD_.*|DYLD_.*|GCONV_PATH|S?RANDOM|OPTIND|HISTCMD|SECONDS|LINENO|MAILCHECK|DIRSTACK|PIPESTATUS|FUNCNAME|GROUPS)$/;

/** Whether setting a variable leaves a script's meaning as it reads. A subscript can run code. */
export const isInert = (name: string): boolean =>
  /^[A-Za-z_]\w*$/.test(name) && !STEERING.test(name);
