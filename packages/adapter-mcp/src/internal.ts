// For Tollgate's own packages. Nothing here is public: any release may change it.
export { ServersForm } from './settings/schema.ts';
