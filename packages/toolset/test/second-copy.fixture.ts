// Compiled into a file of its own, this is a second copy of each package, as a tool's library may bring.
export { PortFailure } from '@tollgate/ports';
export { Credential, TollgateError } from '@tollgate/types';
export { OptionError } from '@tollgate/types/internal';
export { toolFailure, toolResult } from '../src/index.ts';
export { Suspension } from '../src/internal.ts';
export { harness } from './harness.ts';
