// For Tollgate's own packages. Nothing here is public: any release may change it.
export { writeFile } from './files/write-file.ts';
export { analyse } from './shell/analyse.ts';
